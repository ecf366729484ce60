group: strings
ops:
  - name: AsString
    summary: Writes each number or boolean as text.
    description: |
      Numbers are formatted as by C's `printf`. A complex number is written `(real,imag)`, and a
      boolean `true` or `false`.

      >>> ops.strings.as_string([3.14159, 20.0], precision=2, width=6, fill="0").numpy()
      array([b'003.14', b'020.00'], dtype=object)
    inputs:
      - {name: input, type: T, shape: "*shape", doc: The values to write.}
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The text of each value.}
    attrs:
      - {name: T, type: type, allowed: [real, complex, bool, variant, string]}
      - {name: precision, type: int, default: -1, doc: "For floats, the digits after the point, or all significant ones with `shortest`. -1 gives six."}
      - {name: scientific, type: bool, default: false, doc: Write floats with an exponent.}
      - {name: shortest, type: bool, default: false, doc: "Write floats without trailing zeros, and with an exponent only if they are very large or small."}
      - {name: width, type: int, default: -1, doc: "Pad the text to at least this length, unless it is -1."}
      - {name: fill, type: string, default: "", doc: "A `printf` flag: `0` pads with zeros, `-` pads on the right, `+` or a space goes before a number that is not negative, and `#` keeps the point."}
    constraints:
      - check: >-
          not (scientific or shortest or precision >= 0) or T in ["float16", "bfloat16", "float32",
          "float64", "complex64", "complex128"]
        message: precision, scientific and shortest are for floats.
      - check: not (scientific and shortest)
        message: scientific and shortest cannot both be set.
      - check: fill in ["", " ", "+", "-", "0", "#"]
        message: fill is not one that is allowed.

  - name: StringToNumber
    summary: Reads a number from each string.
    description: |
      Whitespace around the number is ignored. Other text, or an integer that does not fit the dtype,
      is refused.

      >>> ops.strings.to_number(["1.5", " -2e3 ", "inf"]).numpy().tolist()
      [1.5, -2000.0, inf]
    aliases: [to_number]
    differentiable: false
    inputs:
      - {name: string_tensor, type: string, shape: "*shape", doc: Numbers as text.}
    outputs:
      - {name: output, type: out_type, shape: "*shape", doc: The numbers.}
    attrs:
      - {name: out_type, type: type, allowed: [float32, float64, index, uint32, uint64], default: float32, doc: The dtype of the result.}

  - name: EncodeBase64
    summary: Encodes each string in web-safe base64.
    description: |
      The alphabet has `-` and `_` in place of `+` and `/`.

      >>> ops.strings.encode_base64(["hi"], pad=True).numpy()
      array([b'aGk='], dtype=object)
    inputs:
      - {name: input, type: string, shape: "*shape", doc: Any bytes.}
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The encoded strings.}
    attrs:
      - {name: pad, type: bool, default: false, doc: Add `=` until the length is a multiple of four.}

  - name: DecodeBase64
    summary: Decodes each string from web-safe base64.
    description: |
      It undoes `EncodeBase64`. A character outside that alphabet is refused.

      >>> ops.strings.decode_base64(["aGk", "aGk="]).numpy()
      array([b'hi', b'hi'], dtype=object)
    inputs:
      - {name: input, type: string, shape: "*shape", doc: "Encoded strings, with or without padding."}
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The decoded bytes.}

  - name: DecodeRaw
    summary: Reads the bytes of each string as a vector of numbers.
    description: |
      >>> ops.strings.decode_raw([bytes([1, 0, 0, 1])], np.int16).numpy()
      array([[  1, 256]], dtype=int16)
    differentiable: false
    inputs:
      - {name: bytes, type: string, shape: "*shape", doc: "Strings of one length, which is a multiple of the size of `out_type`."}
    outputs:
      - {name: output, type: out_type, shape: "*shape _", doc: "The numbers, along a new last axis."}
    attrs:
      - {name: out_type, type: type, allowed: [inexact, signed, uint8, uint16, bool], doc: The dtype of the numbers.}
      - {name: little_endian, type: bool, default: true, doc: Whether each number starts with its least significant byte.}
