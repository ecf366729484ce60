group: math
shared:
  - &input {name: input, type: T, shape: "*shape", doc: Complex numbers.}
  - &output {name: output, type: Tout, shape: "*shape", doc: The result for each element.}
  - &part
    inputs: [*input]
    outputs: [*output]
    attrs:
      - {name: T, type: type, allowed: complex, default: complex64, doc: Dtype of the input.}
      - {name: Tout, type: type, allowed: [float32, float64], default: float32, doc: Dtype of the result. Only float64 keeps all the precision of complex128.}
ops:
  - name: Cast
    summary: Converts each element to another dtype.
    description: |
      Floats become integers by rounding toward zero; the result for NaN or a value out of range is
      unspecified. Integers wrap around. A complex number loses its imaginary part. Any number
      but zero is then true. Strings are not converted. Gradients pass between float and complex dtypes.

      >>> ops.math.cast([1.9, -1.9], np.int32).numpy()
      array([ 1, -1], dtype=int32)
    inputs: [{name: x, type: SrcT, shape: "*shape", doc: Values to convert.}]
    outputs: [{name: y, type: DstT, shape: "*shape", doc: The converted values.}]
    attrs:
      - {name: SrcT, type: type, doc: Dtype of the input.}
      - {name: DstT, type: type, doc: Dtype to convert to.}
      - {name: Truncate, type: bool, default: false, doc: Whether a float drops the bits that a narrower float cannot hold. Otherwise it is rounded to the nearest.}
    constraints:
      - check: >-
          SrcT == DstT or all(t not in ["string", "resource", "variant", "sequence", "map",
          "optional"] for t in [SrcT, DstT])
        message: Between different dtypes, only numbers and truth values can be cast.

  - name: Complex
    summary: Builds complex numbers from their real and imaginary parts.
    description: |
      >>> ops.math.complex([1.0, 2.0], 3.0).numpy()
      array([1.+3.j, 2.+3.j], dtype=complex64)
    inputs:
      - {name: real, type: T, shape: "*#shape", doc: Real parts.}
      - {name: imag, type: T, shape: "*#shape", doc: Imaginary parts; they are broadcast with `real`.}
    outputs: [{name: out, type: Tout, shape: "*shape", doc: The complex numbers.}]
    attrs:
      - {name: T, type: type, allowed: [float32, float64], default: float32, doc: Dtype of the parts.}
      - {name: Tout, type: type, allowed: complex, default: complex64, doc: Dtype of the result. Only complex128 keeps all the precision of float64.}

  - {name: Real, <<: *part, summary: Takes the real part of complex numbers.}
  - {name: Imag, <<: *part, summary: Takes the imaginary part of complex numbers.}

  - name: Angle
    <<: *part
    summary: Computes the argument of complex numbers, from $-\pi$ to $\pi$.
    description: |
      >>> np.degrees(ops.math.angle([1j, -1]).numpy())
      array([ 90., 180.], dtype=float32)

  - name: ComplexAbs
    <<: *part
    summary: Computes the magnitude of complex numbers.
    description: |
      >>> ops.math.complex_abs([3 + 4j]).numpy()
      array([5.], dtype=float32)
    inputs: [{<<: *input, name: x}]
    outputs: [{<<: *output, name: y}]

  - name: Conj
    summary: Negates the imaginary part of complex numbers.
    inputs: [*input]
    outputs: [{<<: *output, type: T}]
    attrs: [{name: T, type: type, allowed: [complex, variant], default: complex64, doc: Dtype of the input and the result.}]
