group: array
shared:
  - &T {name: T, type: type}
  - &measured {name: input, type: T, doc: Any tensor. Its values are not read.}
  - &out_type {name: out_type, type: type, allowed: index, default: int32, doc: The dtype of the result.}
  - &size_type {name: T, type: type, allowed: index, default: int32}
ops:
  - name: Shape
    summary: Gives the size of each axis of a tensor.
    description: |
      Unlike `operand.shape`, it also has the sizes that are known only when the graph runs. Those
      that are known earlier stay known through slicing, joining and stacking, so an op such as
      `Reshape` that is given the result still has a static shape.

      >>> ops.array.shape([[1, 2, 3], [4, 5, 6]]).numpy()
      array([2, 3], dtype=int32)
    inputs: [*measured]
    outputs:
      - {name: output, type: out_type, shape: "rank(input)", doc: One size for each axis.}
    attrs: [*T, *out_type]

  - name: ShapeN
    summary: Gives the shapes of several tensors.
    description: |
      >>> [shape.numpy().tolist() for shape in ops.array.shape_n([[1, 2, 3], [[4]], 5])]
      [[3], [1, 1], []]
    inputs:
      - {name: input, type: T, count: N, doc: Tensors of one dtype. Their values are not read.}
    outputs:
      - {name: output, type: out_type, count: N, shape: "rank(input[item])", doc: The `Shape` of each.}
    attrs:
      - {name: N, type: int, minimum: 1}
      - *T
      - *out_type

  - name: Size
    summary: Counts the elements of a tensor.
    inputs: [*measured]
    outputs:
      - {name: output, type: out_type, shape: "", doc: The product of its sizes.}
    attrs: [*T, *out_type]

  - name: Rank
    summary: Counts the axes of a tensor.
    description: A scalar has rank 0, a vector 1 and a matrix 2, whatever its values are.
    inputs: [*measured]
    outputs:
      - {name: output, type: int32, shape: "", doc: The number of axes.}
    attrs: [*T]

  - name: Reshape
    summary: Arranges a tensor's elements in another shape, in the same row-major order.
    description: |
      >>> ops.array.reshape([1, 2, 3, 4, 5, 6], [2, -1]).numpy()
      array([[1, 2, 3],
             [4, 5, 6]], dtype=int32)
    inputs:
      - {name: tensor, type: T, doc: The elements.}
      - name: shape
        type: Tshape
        doc: The new sizes. One may be -1, which stands for whatever keeps the number of elements.
    outputs:
      - {name: output, type: T, doc: The elements in the new shape.}
    attrs:
      - *T
      - {<<: *size_type, name: Tshape}
    constraints:
      - check: rank(shape) <= 1
        message: shape must be a vector.

  - name: ExpandDims
    summary: Inserts an axis of size 1.
    description: |
      >>> ops.array.expand_dims([1, 2, 3], 0).shape, ops.array.expand_dims([1, 2, 3], -1).shape
      ((1, 3), (3, 1))
    inputs:
      - {name: input, type: T, doc: Any tensor.}
      - {name: dim, type: Tdim, doc: The place of the new axis in the output; -1 is the last.}
    outputs:
      - {name: output, type: T, doc: The same elements with one more axis.}
    attrs:
      - *T
      - {<<: *size_type, name: Tdim}
    constraints:
      - check: all(size == 1 for size in shape(dim))
        message: dim must be one number.

  - name: Squeeze
    summary: Removes axes of size 1.
    description: |
      >>> x = np.zeros((1, 3, 1))
      >>> ops.array.squeeze(x).shape, ops.array.squeeze(x, squeeze_dims=[-1]).shape
      ((3,), (1, 3))
    inputs:
      - {name: input, type: T, shape: "*s", doc: Any tensor.}
    outputs:
      - name: output
        type: T
        shape: >-
          *([size for size in s if size != 1] if len(squeeze_dims) == 0
          else [s[i] for i in range(len(s)) if i not in squeeze_dims and i-len(s) not in squeeze_dims])
        doc: The same elements with fewer axes.
    attrs:
      - *T
      - name: squeeze_dims
        type: "list[int]"
        default: []
        min_length: 0
        doc: The axes to remove, each of size 1. If there are none, every axis of size 1 goes.
    constraints:
      - check: all(-rank(input) <= axis < rank(input) for axis in squeeze_dims)
        message: Each of squeeze_dims must be an axis of input.
      - check: all(shape(input)[axis] == 1 for axis in squeeze_dims)
        message: Each axis in squeeze_dims must have size 1.

  - name: BroadcastArgs
    summary: Gives the shape to which two shapes broadcast.
    description: |
      The shapes are lined up at their last axes, and the shorter is extended with ones in front.
      On each axis the sizes must be equal, or one of them must be 1.

      >>> ops.array.broadcast_args([2, 1, 5], [3, 1]).numpy()
      array([2, 3, 5], dtype=int32)
    inputs:
      - {name: s0, type: T, shape: "_", doc: One shape.}
      - {name: s1, type: T, shape: "_", doc: Another shape.}
    outputs:
      - {name: r0, type: T, shape: "_", doc: The shape that both stretch to.}
    attrs: [*size_type]

  - name: BroadcastGradientArgs
    summary: Gives the axes to sum over to undo the broadcasting of two shapes.
    description: |
      An elementwise op such as `z = x + y` repeats each operand along the axes where it has size
      1, or which it lacks. An element that was used many times owes its gradient to every use, so
      the gradient of `x` is that of `z` summed over those axes. Given the shapes of `x` and `y`,
      this op finds them for both, even when the sizes are known only while the graph runs.

      The shapes are lined up at their last axes, and the shorter is extended with ones in front.
      Axes are numbered as in the broadcast result:

      | | axis 0 | axis 1 | axis 2 | sum over |
      | --- | --- | --- | --- | --- |
      | `s0` | 2 | 3 | 1 | `r0 = [2]` |
      | `s1` | | 1 | 4 | `r1 = [0, 1]` |
      | result | 2 | 3 | 4 | |

      >>> r0, r1 = ops.array.broadcast_gradient_args([2, 3, 1], [1, 4])
      >>> r0.numpy().tolist(), r1.numpy().tolist()
      ([2], [0, 1])

      `Sum` drops the axes that it sums over, so a `Reshape` puts back those of size 1. This is the
      whole gradient of `x + y` with respect to `y`, each of whose elements was used six times:

      >>> x, y = np.ones((2, 3, 1), np.float32), np.ones((1, 4), np.float32)
      >>> grad = np.ones((2, 3, 4), np.float32)
      >>> axes = ops.array.broadcast_gradient_args(ops.array.shape(x), ops.array.shape(y))
      >>> ops.array.reshape(ops.math.sum(grad, axes.r1), ops.array.shape(y)).numpy()
      array([[6., 6., 6., 6.]], dtype=float32)

      Equal shapes give two empty lists. Otherwise an axis on which both sizes are 1 is in both
      lists, where summing over it changes nothing. Shapes that do not broadcast are refused.
      `BroadcastArgs` gives the shape of the result itself.
    inputs:
      - {name: s0, type: T, shape: "_", doc: The shape of the first operand.}
      - {name: s1, type: T, shape: "_", doc: The shape of the second operand.}
    outputs:
      - {name: r0, type: T, shape: "_", doc: "The axes to sum over for the first operand, ascending."}
      - {name: r1, type: T, shape: "_", doc: "The axes to sum over for the second operand, ascending."}
    attrs: [*size_type]
