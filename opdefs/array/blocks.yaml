group: array
shared:
  - &T {name: T, type: type}
  - &Tpaddings {name: Tpaddings, type: type, allowed: index, default: int32}
  - &Tblock_shape {<<: *Tpaddings, name: Tblock_shape}
  - &block_size {name: block_size, type: int, minimum: 2, doc: The height and width of a block.}
  - &block_shape {name: block_shape, type: Tblock_shape, shape: m, doc: A block's size on each spatial axis.}
  - &paddings
    name: paddings
    type: Tpaddings
    shape: "m 2"
    doc: For each spatial axis, the zeros to add before and after it, so that whole blocks fill it.
  - &crops
    name: crops
    type: Tcrops
    shape: "m 2"
    doc: For each spatial axis of the result, how many elements to drop from its start and its end.
  - &batched {name: output, type: T, doc: One batch for each position in a block.}
  - &unbatched {name: output, type: T, doc: The interleaved and cropped batch.}
bases:
  DepthMove:
    attrs:
      - *T
      - *block_size
      - name: data_format
        type: string
        allowed: [NHWC, NCHW, NCHW_VECT_C]
        default: NHWC
        doc: The order of the axes. `NCHW_VECT_C` is `NCHW` with each four channels on a fifth axis.
    constraints:
      - check: rank(input) == (5 if data_format == "NCHW_VECT_C" else 4)
        message: input must have rank 4, or rank 5 in NCHW_VECT_C.
      - check: data_format != "NCHW_VECT_C" or shape(input)[4] == 4
        message: In NCHW_VECT_C, the last size of input must be 4.
ops:
  - name: SpaceToBatchND
    summary: Moves each position within a block of space to a batch of its own.
    description: |
      The spatial axes, which follow the batch axis, are padded and cut into blocks. The output has
      one element of every block in each of its images, with the position in the block as the slower
      part of the batch index. A plain convolution between this op and `BatchToSpaceND` acts as a
      dilated one.

      >>> ops.array.space_to_batch_nd([[1, 2, 3, 4, 5]], [2], [[0, 1]]).numpy()
      array([[1, 3, 5],
             [2, 4, 0]], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "_ ...", doc: "A batch axis, `m` spatial axes, then any others."}
      - *block_shape
      - *paddings
    outputs: [*batched]
    attrs: [*T, *Tblock_shape, *Tpaddings]
    constraints:
      - check: rank(input) > m
        message: input needs a batch axis, and one more axis for each size in block_shape.

  - name: BatchToSpaceND
    summary: Interleaves batches into blocks of space, which undoes `SpaceToBatchND`.
    description: |
      >>> ops.array.batch_to_space_nd([[1, 3, 5], [2, 4, 0]], [2], [[0, 1]]).numpy()
      array([[1, 2, 3, 4, 5]], dtype=int32)
    inputs:
      - name: input
        type: T
        shape: "_ ..."
        doc: A batch axis that the number of elements in a block divides, `m` spatial axes, then any others.
      - *block_shape
      - *crops
    outputs: [*unbatched]
    attrs:
      - *T
      - *Tblock_shape
      - {<<: *Tpaddings, name: Tcrops}
    constraints:
      - check: rank(input) > m
        message: input needs a batch axis, and one more axis for each size in block_shape.

  - name: SpaceToBatch
    summary: Does what `SpaceToBatchND` does, for images and square blocks.
    description: |
      >>> ops.array.space_to_batch(np.zeros((1, 4, 5, 3)), [[0, 0], [0, 1]], 2).shape
      (4, 2, 3, 3)
    inputs:
      - {name: input, type: T, shape: batch height width channels, doc: A batch of images.}
      - {<<: *paddings, shape: "2 2"}
    outputs: [*batched]
    attrs: [*T, *Tpaddings, *block_size]

  - name: BatchToSpace
    summary: Does what `BatchToSpaceND` does, for images and square blocks.
    description: |
      >>> ops.array.batch_to_space(np.zeros((4, 2, 3, 3)), [[0, 0], [0, 1]], 2).shape
      (1, 4, 5, 3)
    inputs:
      - name: input
        type: T
        shape: batch height width channels
        doc: Images, as many as a multiple of the square of `block_size`.
      - {<<: *crops, type: Tidx, shape: "2 2"}
    outputs: [*unbatched]
    attrs:
      - *T
      - *block_size
      - {<<: *Tpaddings, name: Tidx}

  - name: SpaceToDepth
    extends: DepthMove
    summary: Turns each square block of pixels into one pixel with more channels.
    description: |
      The new channels run over the block's rows, then its columns, then the old channels.

      >>> image = np.arange(8).reshape(1, 2, 4, 1)
      >>> ops.array.space_to_depth(image, 2).numpy().tolist()
      [[[[0, 1, 4, 5], [2, 3, 6, 7]]]]
    inputs:
      - {name: input, type: T, shape: "*s", doc: Images whose height and width are multiples of `block_size`.}
    outputs:
      - name: output
        type: T
        shape: >-
          s[0]
          *([s[1]//block_size, s[2]//block_size, s[3]*block_size*block_size] if data_format == "NHWC"
          else [s[1]*block_size*block_size, s[2]//block_size, s[3]//block_size])
          *([4] if data_format == "NCHW_VECT_C" else [])
        doc: Smaller images with `block_size ** 2` times the channels.
    constraints:
      - check: all(shape(input)[i] % block_size == 0 for i in [2, 1 if data_format == "NHWC" else 3])
        message: The height and the width must each be a multiple of block_size.

  - name: DepthToSpace
    extends: DepthMove
    summary: Spreads each pixel's channels over a square block, which undoes `SpaceToDepth`.
    description: |
      Networks that enlarge images know this as a pixel shuffle.

      >>> pixels = [[[[0, 1, 4, 5], [2, 3, 6, 7]]]]
      >>> ops.array.depth_to_space(pixels, 2).numpy()[0, :, :, 0]
      array([[0, 1, 2, 3],
             [4, 5, 6, 7]], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "*s", doc: Images whose number of channels is a multiple of `block_size ** 2`.}
    outputs:
      - name: output
        type: T
        shape: >-
          s[0]
          *([s[1]*block_size, s[2]*block_size, s[3]//(block_size*block_size)] if data_format == "NHWC"
          else [s[1]//(block_size*block_size), s[2]*block_size, s[3]*block_size])
          *([4] if data_format == "NCHW_VECT_C" else [])
        doc: Images `block_size` times as high and wide.
    constraints:
      - check: shape(input)[3 if data_format == "NHWC" else 1] % (block_size * block_size) == 0
        message: The size of the channel axis must be a multiple of the square of block_size.
