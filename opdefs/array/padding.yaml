group: array
shared:
  - &T {name: T, type: type}
  - &Tpaddings {name: Tpaddings, type: type, allowed: index, default: int32}
  - &input {name: input, type: T, doc: The tensor to pad.}
  - &paddings
    name: paddings
    type: Tpaddings
    shape: "_ 2"
    doc: For each axis, how many elements are added before it and after it.
  - &padded {name: output, type: T, doc: The input with its margins.}
  - &mode
    name: mode
    type: string
    allowed: [REFLECT, SYMMETRIC]
    doc: Whether the mirror image leaves the edge element out (`REFLECT`) or repeats it (`SYMMETRIC`).
ops:
  - name: Pad
    summary: Surrounds a tensor with zeros.
    description: |
      >>> ops.array.pad([[1, 2]], [[0, 1], [2, 1]]).numpy()
      array([[0, 0, 1, 2, 0],
             [0, 0, 0, 0, 0]], dtype=int32)
    inputs: [*input, *paddings]
    outputs: [*padded]
    attrs: [*T, *Tpaddings]

  - name: PadV2
    summary: Surrounds a tensor with a given value.
    description: |
      >>> ops.array.pad_v2([1, 2], [[1, 2]], 9).numpy()
      array([9, 1, 2, 9, 9], dtype=int32)
    inputs:
      - *input
      - *paddings
      - {name: constant_values, type: T, shape: "", doc: The value of every added element.}
    outputs: [*padded]
    attrs: [*T, *Tpaddings]

  - name: MirrorPad
    summary: Surrounds a tensor with mirror images of its edges.
    description: |
      A margin is at most one image wide: the size of the axis for `SYMMETRIC`, and one less for
      `REFLECT`.

      >>> ops.array.mirror_pad([1, 2, 3], [[2, 1]], "REFLECT").numpy()
      array([3, 2, 1, 2, 3, 2], dtype=int32)
      >>> ops.array.mirror_pad([1, 2, 3], [[2, 1]], "SYMMETRIC").numpy()
      array([2, 1, 1, 2, 3, 3], dtype=int32)
    inputs: [*input, *paddings]
    outputs: [*padded]
    attrs: [*T, *Tpaddings, *mode]

  - name: MirrorPadGrad
    summary: Folds the margins of a tensor back in, which is the gradient of `MirrorPad`.
    description: |
      Each element of a margin is added to the element that it mirrors.

      >>> ops.array.mirror_pad_grad([100, 1, 2, 3, 10], [[1, 1]], "SYMMETRIC").numpy()
      array([101,   2,  13], dtype=int32)
    inputs:
      - {name: input, type: T, doc: The gradient of the padded tensor.}
      - *paddings
    outputs:
      - {name: output, type: T, doc: The gradient of the tensor without its margins.}
    attrs: [*T, *Tpaddings, *mode]
