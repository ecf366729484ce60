group: control
shared:
  - &summarize {name: summarize, type: int, default: 3}
ops:
  - name: StringFormat
    summary: Writes tensors into a template, as `tf.print` shows them.
    description: |
      >>> ops.control.string_format([[[1, 2], [3, 4]], "ok"], template="%s is %s").numpy().item()
      b'[[1 2]\n [3 4]] is "ok"'
    inputs:
      - {name: inputs, type: T, doc: One tensor for each placeholder.}
    outputs:
      - {name: output, type: string, shape: "", doc: The text.}
    attrs:
      - {name: T, type: "list[type]"}
      - {name: template, type: string, default: "%s", doc: The text around the tensors.}
      - {name: placeholder, type: string, default: "%s", doc: What marks the place of a tensor.}
      - {<<: *summarize, doc: How many items to show at each end of each axis; all if it is negative.}

  - name: PrintV2
    summary: Prints a string.
    description: Control characters other than tabs and line feeds are printed as escapes.
    inputs:
      - {name: input, type: string, shape: "", doc: The text.}
    attrs:
      - {name: output_stream, type: string, default: stderr, doc: "`stdout`, or else it goes to `stderr`. A `file://` is refused."}
      - {name: end, type: string, default: "\n", doc: What to print after it.}
    stateful: true

  - name: Print
    summary: Passes a tensor on, and prints others to `stderr`.
    inputs:
      - {name: input, type: T, shape: "*shape", doc: The tensor to pass on.}
      - {name: data, type: U, doc: The tensors to print.}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The same as `input`.}
    attrs:
      - {name: T, type: type}
      - {name: U, type: "list[type]"}
      - {name: message, type: string, default: "", doc: What to print first.}
      - {name: first_n, type: int, default: -1, doc: How many runs print; all if it is negative.}
      - {<<: *summarize, doc: How many elements of each tensor to show; all if it is negative.}
    stateful: true
