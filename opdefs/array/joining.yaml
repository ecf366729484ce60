group: array
shared:
  - &T {name: T, type: type}
  - &several {name: N, type: int, minimum: 2}
  - &pieces {name: values, type: T, count: N, doc: Tensors whose shapes differ on the joined axis only.}
  - &joined {name: output, type: T, doc: The tensors one after the other along that axis.}
  - &join_axis {name: concat_dim, type: int32, shape: "", doc: The axis to join along; -1 is the last.}
  - &whole {name: value, type: T, shape: "_ ...", doc: The tensor to cut.}
  - &cut_axis {name: split_dim, type: int32, shape: "", doc: The axis to cut along; -1 is the last.}
  - &parts {name: output, type: T, count: num_split, doc: The pieces in order.}
  - &num_split {name: num_split, type: int, minimum: 1, doc: The number of pieces.}
ops:
  - name: ConcatV2
    summary: Joins tensors along an axis that they already have.
    description: |
      To join them along a new axis, use `Pack`.

      >>> ops.array.concat_v2([[[1], [2]], [[3, 4], [5, 6]]], 1).numpy()
      array([[1, 3, 4],
             [2, 5, 6]], dtype=int32)
    aliases: [concatenate]
    inputs:
      - *pieces
      - {<<: *join_axis, name: axis, type: Tidx}
    outputs: [*joined]
    attrs:
      - *several
      - *T
      - {name: Tidx, type: type, allowed: index, default: int32}

  - name: Concat
    summary: Joins tensors like `ConcatV2`, but takes the axis first.
    description: |
      >>> ops.array.concat(0, [[1, 2], [3]]).numpy()
      array([1, 2, 3], dtype=int32)
    inputs: [*join_axis, *pieces]
    outputs: [*joined]
    attrs: [*several, *T]

  - name: ConcatOffset
    summary: Gives the position at which each input of a `ConcatV2` starts in its output.
    description: |
      With these offsets, `Slice` cuts the inputs out again.

      >>> offsets = ops.array.concat_offset(1, [[2, 3], [2, 5], [2, 1]])
      >>> [offset.numpy().tolist() for offset in offsets]
      [[0, 0], [0, 3], [0, 8]]
    inputs:
      - *join_axis
      - {name: shape, type: shape_type, count: N, shape: rank, doc: The shape of each joined tensor.}
    outputs:
      - {name: offset, type: shape_type, count: N, shape: rank, doc: The index of each one's first element.}
    attrs:
      - *several
      - {name: shape_type, type: type, allowed: index, default: int32}

  - name: Split
    summary: Cuts a tensor into equal pieces along an axis.
    description: |
      The number of pieces must divide the size of the axis. For other cuts, use `SplitV`.

      >>> [piece.numpy().tolist() for piece in ops.array.split(0, [1, 2, 3, 4, 5, 6], 3)]
      [[1, 2], [3, 4], [5, 6]]
    inputs: [*cut_axis, *whole]
    outputs: [*parts]
    attrs: [*num_split, *T]

  - name: SplitV
    summary: Cuts a tensor into pieces of given sizes along an axis.
    description: |
      >>> pieces = ops.array.split_v([1, 2, 3, 4, 5], [2, 0, -1], 0, 3)
      >>> [piece.numpy().tolist() for piece in pieces]
      [[1, 2], [], [3, 4, 5]]
    inputs:
      - *whole
      - name: size_splits
        type: Tlen
        shape: num_split
        doc: The size of each piece. They add up to the size of the axis; one may be -1 for the rest.
      - *cut_axis
    outputs: [*parts]
    attrs:
      - *num_split
      - *T
      - {name: Tlen, type: type, allowed: [int8, index], default: int64}

  - name: Pack
    summary: Stacks tensors of one shape along a new axis.
    description: |
      >>> ops.array.pack([[1, 2], [3, 4], [5, 6]], axis=1).numpy()
      array([[1, 3, 5],
             [2, 4, 6]], dtype=int32)
    aliases: [stack]
    operator: "[,]"
    inputs:
      - {name: values, type: T, count: N, shape: "*shape", doc: The tensors to stack.}
    outputs:
      - name: output
        type: T
        shape: "*shape[:axis%(len(shape)+1)] N *shape[axis%(len(shape)+1):]"
        doc: Their shape with a new axis of size `N`.
    attrs:
      - {name: N, type: int, minimum: 1}
      - *T
      - {name: axis, type: int, default: 0, doc: The place of the new axis in the output; -1 is the last.}
    constraints:
      - check: -len(shape) - 1 <= axis <= len(shape)
        message: axis must be an axis of the output, which has one more than the values.

  - name: Unpack
    summary: Takes a tensor apart along an axis, which undoes `Pack`.
    description: |
      >>> left, right = ops.array.unpack([[1, 2], [3, 4], [5, 6]], 2, axis=1)
      >>> right.numpy()
      array([2, 4, 6], dtype=int32)
    aliases: [unstack]
    inputs: [*whole]
    outputs:
      - name: output
        type: T
        count: num
        shape: "*shape(value)[:axis] *shape(value)[axis:][1:]"
        doc: "One tensor for each position on the axis, which they lack."
    attrs:
      - {name: num, type: int, minimum: 0, doc: The size of the axis.}
      - *T
      - {name: axis, type: int, default: 0, doc: The axis to take apart; -1 is the last.}
    constraints:
      - check: -rank(value) <= axis < rank(value)
        message: axis must be an axis of value.
      - check: num == shape(value)[axis]
        message: num must be the size of that axis.

  - name: DynamicPartition
    summary: Deals the slices of a tensor out to several tensors.
    description: |
      Slices keep their row-major order. `DynamicStitch` puts them together again.

      >>> parts = ops.array.dynamic_partition([10, 20, 30, 40], [1, 0, 1, 1], 2)
      >>> [part.numpy().tolist() for part in parts]
      [[20], [10, 30, 40]]
    inputs:
      - {name: data, type: T, doc: A tensor whose shape starts with that of `partitions`.}
      - {name: partitions, type: int32, doc: "For each slice, the number of the output that gets it."}
    outputs:
      - name: outputs
        type: T
        count: num_partitions
        shape: "_ *shape(data)[rank(partitions):]"
        doc: Each one's slices stacked along the first axis.
    attrs:
      - {name: num_partitions, type: int, minimum: 1, doc: The number of outputs.}
      - *T
    constraints:
      - check: shape(data)[:rank(partitions)] == shape(partitions)
        message: The shape of data must start with that of partitions.

  - &stitch
    name: DynamicStitch
    summary: Interleaves the slices of several tensors into one.
    description: |
      `merged[indices[n][i]]` is `data[n][i]`. Where an index repeats, the last slice wins, and only
      that one gets a gradient. A row that no index names is zero.

      >>> ops.array.dynamic_stitch([[1], [0, 2, 3]], [[20], [10, 30, 40]]).numpy()
      array([10, 20, 30, 40], dtype=int32)
    inputs:
      - {name: indices, type: int32, count: N, doc: The row of the output that each slice goes to.}
      - name: data
        type: T
        count: N
        doc: Tensors whose shapes are those of their `indices`, followed by the shape of a row.
    outputs:
      - {name: merged, type: T, doc: As many rows as the largest index needs.}
    attrs:
      - {name: N, type: int, minimum: 1}
      - *T

  - <<: *stitch
    name: ParallelDynamicStitch
    summary: Another name for `DynamicStitch`.
    description: TensorFlow leaves open which slice wins where an index repeats. Here it is the last.
