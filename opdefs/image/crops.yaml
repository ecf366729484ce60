group: image
shared:
  - &T {name: T, type: type, allowed: [float16, float32, float64, signed, uint8, uint16]}
  - &method {name: method, type: string, allowed: [bilinear, nearest], default: bilinear, doc: How a point between pixels is read.}
  - &image {name: image, type: T, shape: "batch height width channels", doc: A batch of images.}
  - &boxes
    name: boxes
    type: float32
    shape: "boxes 4"
    doc: Rows of `[y1, x1, y2, x2]`, where 0 is the centre of the first pixel and 1 that of the last.
  - &box_ind {name: box_ind, type: int32, shape: "boxes", doc: The image that each box is cut from.}
  - &crops {name: crops, type: float32, shape: "boxes _ _ channels", doc: One crop for each box.}
  - &grads {<<: *crops, name: grads, doc: Gradient of the crops.}
  - &per_axis {type: "list[int]", min_length: 4}
ops:
  - name: CropAndResize
    summary: Cuts boxes out of images, and resamples them all to one size.
    description: |
      Each crop is read on an even grid from corner to corner of its box, or at the middle along an
      axis of size 1. A box whose corners are swapped gives a mirrored crop.

      The right half of a row, and then the whole row mirrored:

      >>> image = np.float32([0, 10, 20]).reshape(1, 1, 3, 1)
      >>> boxes = [[0, 0.5, 1, 1], [0, 1, 1, 0]]
      >>> ops.image.crop_and_resize(image, boxes, [0, 0], [1, 3]).numpy()[:, 0, :, 0]
      array([[10., 15., 20.],
             [20., 10.,  0.]], dtype=float32)
    inputs:
      - *image
      - *boxes
      - *box_ind
      - {name: crop_size, type: int32, shape: "2", doc: The height and width of every crop.}
    outputs: [*crops]
    attrs:
      - *T
      - *method
      - {name: extrapolation_value, type: float, default: 0.0, doc: The value of points outside the image.}
    constraints:
      - check: 0 not in shape(image)[1:3]
        message: The height and width of image must be positive.

  - name: CropAndResizeGradImage
    summary: The gradient of `CropAndResize` for its images.
    inputs:
      - *grads
      - *boxes
      - *box_ind
      - {name: image_size, type: int32, shape: "4", doc: Shape of the batch of images.}
    outputs:
      - {name: output, type: T, shape: "_ _ _ channels", doc: Gradient of the images.}
    attrs:
      - {name: T, type: type, allowed: [float16, float32, float64], doc: The dtype of the result.}
      - *method
    constraints:
      - check: 0 not in shape(grads)[1:3]
        message: The height and width of grads must be positive.

  - name: CropAndResizeGradBoxes
    summary: The gradient of bilinear `CropAndResize` for its boxes.
    inputs: [*grads, *image, *boxes, *box_ind]
    outputs: [{<<: *boxes, name: output, doc: Gradient of the boxes.}]
    attrs: [*T, {<<: *method, allowed: [bilinear]}]
    constraints:
      - check: 0 not in shape(grads)[1:3]
        message: The height and width of grads must be positive.
      - check: 0 not in shape(image)[1:3]
        message: The height and width of image must be positive.

  - name: ExtractImagePatches
    summary: Copies each window of a batch of images into the channels of one pixel.
    description: |
      A patch is flattened by row, then column, then channel. Multiplying the patches by a flattened
      filter gives `Conv2D`.

      >>> image = np.arange(6, dtype=np.int32).reshape(1, 2, 3, 1)
      >>> ones = [1, 1, 1, 1]
      >>> ops.image.extract_image_patches(image, [1, 2, 2, 1], ones, ones, "VALID").numpy()
      array([[[[0, 1, 3, 4],
               [1, 2, 4, 5]]]], dtype=int32)
    inputs: [{<<: *image, name: images}]
    outputs:
      - {name: patches, type: T, shape: "batch _ _ _", doc: One flattened patch for each position of the window.}
    attrs:
      - {<<: *per_axis, name: ksizes, doc: "The window's size, as `[1, height, width, 1]`."}
      - {<<: *per_axis, name: strides, doc: "The window's step, as `[1, down, across, 1]`."}
      - {<<: *per_axis, name: rates, doc: "The distance between a patch's pixels, as `[1, down, across, 1]`."}
      - {name: T, type: type, allowed: [real, complex, bool]}
      - name: padding
        type: string
        allowed: [SAME, VALID]
        doc: >-
          "VALID" keeps windows inside the image. "SAME" adds zeros to give `ceil(size / stride)`
          patches.
