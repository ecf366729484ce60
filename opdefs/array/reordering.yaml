group: array
shared:
  - &T {name: T, type: type}
  - &transposing
    inputs:
      - {name: x, type: T, doc: Any tensor.}
      - name: perm
        type: Tperm
        shape: "_"
        doc: For each axis of the output, the axis of `x` that it is; -1 is the last.
    outputs:
      - {name: y, type: T, doc: "A tensor whose axis `i` is axis `perm[i]` of `x`."}
    attrs:
      - *T
      - {name: Tperm, type: type, allowed: index, default: int32}
ops:
  - name: Transpose
    summary: Puts the axes of a tensor in another order.
    description: |
      >>> ops.array.transpose([[1, 2, 3], [4, 5, 6]], [1, 0]).numpy()
      array([[1, 4],
             [2, 5],
             [3, 6]], dtype=int32)
    <<: *transposing

  - name: ConjugateTranspose
    summary: Reorders axes like `Transpose`, and conjugates complex values.
    description: |
      >>> ops.array.conjugate_transpose([[1 + 2j, 3 - 4j]], [1, 0]).numpy().tolist()
      [[(1-2j)], [(3+4j)]]
    <<: *transposing

  - name: InvertPermutation
    summary: Gives the permutation that undoes another.
    description: |
      >>> ops.array.invert_permutation([2, 0, 1]).numpy()
      array([1, 2, 0], dtype=int32)
    inputs:
      - {name: x, type: T, shape: n, doc: Each number from 0 to `n - 1` once.}
    outputs:
      - {name: y, type: T, shape: n, doc: "The permutation for which `y[x[i]]` is `i`."}
    attrs:
      - {name: T, type: type, allowed: index, default: int32}

  - name: ReverseV2
    summary: Reverses a tensor along some axes.
    description: |
      >>> ops.array.reverse_v2([[1, 2, 3], [4, 5, 6]], [-1]).numpy()
      array([[3, 2, 1],
             [6, 5, 4]], dtype=int32)
    aliases: [flip]
    inputs:
      - {name: tensor, type: T, shape: "*shape", doc: The tensor to reverse.}
      - {name: axis, type: Tidx, shape: "_", doc: The axes to reverse; none may repeat.}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The reversed tensor.}
    attrs:
      - {name: Tidx, type: type, allowed: index, default: int32}
      - {name: T, type: type, allowed: [real, complex, bool, string]}

  - name: ReverseSequence
    summary: Reverses the start of each sequence in a batch, and leaves its padding in place.
    description: |
      >>> ops.array.reverse_sequence([[1, 2, 0, 0], [3, 4, 5, 0]], [2, 3], 1).numpy()
      array([[2, 1, 0, 0],
             [5, 4, 3, 0]], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "*shape", doc: A batch of sequences that are padded to one length.}
      - {name: seq_lengths, type: Tlen, shape: "_", doc: "For each sequence, how many steps to reverse."}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The sequences with those steps reversed.}
    attrs:
      - {name: seq_dim, type: int, doc: The axis of the steps.}
      - {name: batch_dim, type: int, default: 0, doc: The axis of the sequences.}
      - *T
      - {name: Tlen, type: type, allowed: index, default: int64}
    constraints:
      - check: -rank(input) <= batch_dim < rank(input)
        message: batch_dim must be an axis of input.
      - check: -rank(input) <= seq_dim < rank(input)
        message: seq_dim must be an axis of input.
      - check: seq_dim % rank(input) != batch_dim % rank(input)
        message: seq_dim and batch_dim must differ.
      - check: shape(seq_lengths) == [shape(input)[batch_dim]]
        message: seq_lengths must have one length for each of the sequences.

  - name: Roll
    summary: Shifts elements along axes; what leaves at one end comes back at the other.
    description: |
      >>> ops.array.roll([1, 2, 3, 4, 5], 2, 0).numpy()
      array([4, 5, 1, 2, 3], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "*shape", doc: A tensor with at least one axis.}
      - {name: shift, type: Tshift, shape: "*axes", doc: How far to move towards higher indices on each axis.}
      - name: axis
        type: Taxis
        shape: "*axes"
        doc: An axis or a vector of them. The shifts of a repeated axis add up.
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The shifted tensor.}
    attrs:
      - *T
      - {name: Tshift, type: type, allowed: index}
      - {name: Taxis, type: type, allowed: index}
    constraints:
      - check: rank(axis) <= 1
        message: axis must be a scalar or a vector.
