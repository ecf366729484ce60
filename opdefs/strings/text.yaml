group: strings
shared:
  - &input {name: input, type: string, shape: "*shape", doc: The strings.}
  - &unit {name: unit, type: string, allowed: [BYTE, UTF8_CHAR], default: BYTE, doc: "What to count: bytes, or the code points of UTF-8 text."}
  - &encoding {name: encoding, type: string, default: "", doc: 'Empty to change only ASCII letters, or `"utf-8"` to follow Unicode.'}
  - &separator {name: separator, type: string, default: "", doc: Goes between the pieces.}
  - &pattern {name: pattern, type: string, doc: "A regular expression in [RE2 syntax](https://github.com/google/re2/wiki/Syntax), matched against UTF-8 text."}
bases:
  CaseChange:
    constraints:
      - check: encoding in ["", "utf-8"]
        message: encoding is not one that is allowed.
ops:
  - name: StringLength
    summary: Measures each string.
    description: |
      >>> ops.strings.length(["café"]).numpy(), ops.strings.length(["café"], unit="UTF8_CHAR").numpy()
      (array([5], dtype=int32), array([4], dtype=int32))
    aliases: [length]
    inputs: [*input]
    outputs:
      - {name: output, type: int32, shape: "*shape", doc: The lengths.}
    attrs: [*unit]

  - name: StringLower
    extends: CaseChange
    summary: Changes each string to lower case.
    description: |
      >>> ops.strings.lower("ÉLAN", encoding="utf-8").numpy().item().decode()
      'élan'
    aliases: [lower]
    inputs: [*input]
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The strings in lower case.}
    attrs: [*encoding]

  - name: StringUpper
    extends: CaseChange
    summary: Changes each string to upper case.
    description: |
      >>> ops.strings.upper("élan").numpy().item().decode()
      'éLAN'
    aliases: [upper]
    inputs: [*input]
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The strings in upper case.}
    attrs: [*encoding]

  - name: StringStrip
    summary: Removes ASCII whitespace from both ends of each string.
    description: |
      >>> ops.strings.strip(["  a b "]).numpy()
      array([b'a b'], dtype=object)
    aliases: [strip]
    inputs: [*input]
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The stripped strings.}

  - name: Substr
    summary: Cuts a piece out of each string.
    description: |
      `pos` and `len` have one shape, which broadcasts with that of `input`.

      >>> ops.strings.substr("window", [0, -3], [3, 9]).numpy()
      array([b'win', b'dow'], dtype=object)
    inputs:
      - {<<: *input, shape: "..."}
      - {name: pos, type: T, shape: "*cuts", doc: "Where each piece starts, counted from the end if negative. A place outside the string is refused."}
      - {name: len, type: T, shape: "*cuts", doc: "The length of each piece. If it is negative or too great, the piece runs to the end."}
    outputs:
      - {name: output, type: string, doc: The pieces.}
    attrs:
      - {name: T, type: type, allowed: index}
      - *unit

  - name: StringJoin
    summary: Joins the strings at each position of several tensors.
    description: |
      >>> ops.strings.join([["a", "b"], "txt"], separator=".").numpy()
      array([b'a.txt', b'b.txt'], dtype=object)
    aliases: [join]
    inputs:
      - {name: inputs, type: string, count: N, doc: "Tensors of one shape, and scalars, which are used at every position."}
    outputs:
      - {name: output, type: string, doc: The joined strings.}
    attrs:
      - {name: N, type: int, minimum: 0}
      - *separator

  - name: ReduceJoin
    summary: Joins the strings along some axes of a tensor.
    description: |
      The axes are joined in the order given, so the first one varies fastest in the result.

      >>> ops.strings.reduce_join([["a", "b"], ["c", "d"]], 1, separator="-").numpy()
      array([b'a-b', b'c-d'], dtype=object)
      >>> ops.strings.reduce_join([["a", "b"], ["c", "d"]], [0, 1]).numpy().item()
      b'acbd'
    inputs:
      - {name: inputs, type: string, doc: The strings.}
      - {name: reduction_indices, type: int32, doc: "One axis, or a vector of different ones. Negative axes count from the end."}
    outputs:
      - {name: output, type: string, doc: The joined strings.}
    attrs:
      - {name: keep_dims, type: bool, default: false, doc: "Keep the joined axes, with size 1."}
      - *separator
    constraints:
      - check: rank(reduction_indices) <= 1
        message: reduction_indices must be a scalar or a vector.

  - name: StringSplitV2
    summary: Splits each string at a separator, into a sparse matrix of pieces.
    description: |
      It splits as Python's `bytes.split` does. Row `i` of the matrix holds the pieces of `input[i]`.

      >>> indices, values, shape = ops.strings.split(["a,b", "c"], ",")
      >>> indices.numpy().tolist(), values.numpy().tolist(), shape.numpy().tolist()
      ([[0, 0], [0, 1], [1, 0]], [b'a', b'b', b'c'], [2, 2])
    aliases: [split]
    inputs:
      - {<<: *input, shape: "_"}
      - {name: sep, type: string, shape: "", doc: "The separator. If it is empty, any run of whitespace separates, and no piece is empty."}
    outputs:
      - {name: indices, type: int64, shape: "_ 2", doc: The row and column of each piece.}
      - {name: values, type: string, shape: "_", doc: "The pieces, row by row."}
      - {name: shape, type: int64, shape: "2", doc: "The number of strings, and the most pieces that any has."}
    attrs:
      - {name: maxsplit, type: int, default: -1, doc: "Unless negative, the most times that a string is split."}

  - name: StaticRegexFullMatch
    summary: Tests whether a regular expression matches the whole of each string.
    description: |
      >>> ops.strings.regex_full_match(["2024", "20x4"], "[0-9]+").numpy()
      array([ True, False])
    aliases: [regex_full_match]
    inputs: [*input]
    outputs:
      - {name: output, type: bool, shape: "*shape", doc: Whether each string matches.}
    attrs: [*pattern]

  - name: StaticRegexReplace
    summary: Replaces the matches of a regular expression in each string.
    description: |
      >>> ops.strings.regex_replace(["3-4"], r"(\d)-(\d)", r"\2/\1").numpy()
      array([b'4/3'], dtype=object)
    aliases: [regex_replace]
    inputs: [*input]
    outputs:
      - {name: output, type: string, shape: "*shape", doc: The rewritten strings.}
    attrs:
      - *pattern
      - {name: rewrite, type: string, doc: 'The replacement. In it, `\0` is the match, `\1` to `\9` are its groups, and `\\` is a backslash.'}
      - {name: replace_global, type: bool, default: true, doc: "Replace every match, not only the first."}
