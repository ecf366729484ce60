group: strings
shared:
  - &Tsplits {name: Tsplits, type: type, allowed: index, default: int64, doc: Dtype of the splits.}
  - &errors {name: errors, type: string, allowed: [strict, replace, ignore], default: replace, doc: "Whether what is not valid is refused, replaced or left out."}
  - &replacement {name: replacement_char, type: int, default: 65533, doc: The code point that stands for what is not valid.}
bases:
  UnicodeCoding:
    constraints:
      - check: errors == "ignore" or 0 <= replacement_char <= 0x10FFFF
        message: replacement_char must be a code point.
ops:
  - name: StringSplit
    summary: Splits each string at any of some bytes, giving a sparse matrix.
    description: |
      >>> ops.strings.string_split(["a, b", "c"], ", ").values.numpy()
      array([b'a', b'b', b'c'], dtype=object)
    inputs:
      - {name: input, type: string, shape: "_", doc: The strings.}
      - {name: delimiter, type: string, shape: "", doc: "The bytes to split at. If it is empty, each byte is a piece."}
    outputs:
      - {name: indices, type: int64, shape: "n 2", doc: The string and the position of each piece.}
      - {name: values, type: string, shape: "n", doc: The pieces.}
      - {name: shape, type: int64, shape: "2", doc: "The number of strings, and the most pieces of any."}
    attrs:
      - {name: skip_empty, type: bool, default: true, doc: Whether to leave out empty pieces.}

  - name: StringNGrams
    summary: Joins each run of neighbouring tokens, in rows of different lengths.
    description: |
      >>> tokens, splits = ["a", "b", "c"], np.array([0, 3])
      >>> ops.strings.string_n_grams(tokens, splits, " ", [2], "<", ">", 1, False).ngrams.numpy()
      array([b'< a', b'a b', b'b c', b'c >'], dtype=object)
    inputs:
      - {name: data, type: string, shape: "_", doc: The tokens of all rows.}
      - {name: data_splits, type: Tsplits, shape: "splits", doc: "Where each row starts, and where the last ends."}
    outputs:
      - {name: ngrams, type: string, shape: "_", doc: "For each row, its runs of each width in turn."}
      - {name: ngrams_splits, type: Tsplits, shape: "splits", doc: The splits of `ngrams`.}
    attrs:
      - {name: separator, type: string, doc: Goes between the tokens.}
      - {name: ngram_widths, type: "list[int]", minimum: 1, doc: The lengths of the runs.}
      - {name: left_pad, type: string, doc: The token before a row.}
      - {name: right_pad, type: string, doc: The token after a row.}
      - {name: pad_width, type: int, doc: "How many go on each side, up to one less than a run's length, which -1 means."}
      - {name: preserve_short_sequences, type: bool, doc: "Whether a row that is too short for any run, but not empty, gives one of all its tokens."}
      - *Tsplits

  - name: UnsortedSegmentJoin
    summary: Joins the strings of each segment, in their order.
    description: |
      As in TensorFlow, no separator follows the empty strings that a segment starts with.

      >>> ops.strings.unsorted_segment_join(["a", "b", "c"], [1, 0, 1], 2, separator="-").numpy()
      array([b'b', b'a-c'], dtype=object)
    inputs:
      - {name: inputs, type: string, doc: Strings whose shape starts with that of `segment_ids`.}
      - {name: segment_ids, type: Tindices, doc: The segment of each slice.}
      - {name: num_segments, type: Tnumsegments, shape: "", doc: How many segments there are.}
    outputs:
      - {name: output, type: string, doc: One slice for each segment.}
    attrs:
      - {name: separator, type: string, default: "", doc: Goes between the pieces.}
      - {name: Tindices, type: type, allowed: index}
      - {name: Tnumsegments, type: type, allowed: index, default: int32}
    constraints:
      - check: shape(inputs)[:rank(segment_ids)] == shape(segment_ids)
        message: The shape of inputs must start with that of segment_ids.

  - name: UnicodeDecode
    extends: UnicodeCoding
    summary: Gives the code points of each string.
    description: |
      >>> splits, points = ops.strings.unicode_decode(["é", "ab"], "UTF-8")
      >>> splits.numpy(), points.numpy()
      (array([0, 1, 3]), array([233,  97,  98], dtype=int32))
    inputs:
      - {name: input, type: string, doc: "The strings, which are taken in row-major order."}
    outputs:
      - name: row_splits
        type: Tsplits
        shape: "prod(shape(input))+1"
        doc: "Where each string's code points start, and where the last end."
      - {name: char_values, type: int32, shape: "_", doc: The code points.}
    attrs:
      - {name: input_encoding, type: string, doc: 'The name of an encoding, such as `"UTF-8"`.'}
      - *errors
      - *replacement
      - {name: replace_control_characters, type: bool, default: false, doc: "Whether code points below 32 are replaced too, or with `ignore` left out."}
      - *Tsplits

  - name: UnicodeEncode
    extends: UnicodeCoding
    summary: Makes a string of each row of code points.
    inputs:
      - {name: input_values, type: int32, shape: "_", doc: The code points of all rows.}
      - {name: input_splits, type: Tsplits, shape: "splits", doc: "Where each row starts, and where the last ends."}
    outputs:
      - {name: output, type: string, shape: "splits-1", doc: The strings.}
    attrs:
      - *errors
      - {name: output_encoding, type: string, allowed: [UTF-8, UTF-16-BE, UTF-32-BE], doc: The encoding.}
      - *replacement
      - *Tsplits
    constraints:
      - check: splits > 0
        message: input_splits must start with 0, even if there are no strings.
