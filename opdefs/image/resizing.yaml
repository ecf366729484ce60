group: image
shared:
  - &T {name: T, type: type, allowed: [float, signed, uint8, uint16]}
  - &align_corners
    name: align_corners
    type: bool
    default: false
    doc: Whether the centres of the corner pixels of both images coincide, which keeps their values.
  - &half_pixel_centers
    name: half_pixel_centers
    type: bool
    default: false
    doc: >-
      Whether the outer edges of both images coincide, as in most image libraries. It excludes
      `align_corners`. With neither, output pixel `i` is read at `i * old_size / new_size`.
  - &resized {name: resized_images, type: float32, shape: "batch _ _ channels", doc: The images at the new size.}
  - &grads {<<: *resized, name: grads, doc: Gradient of the resized images.}
  - &original {name: original_image, type: T, shape: "batch height width channels", doc: The images that were resized. Only their shape and dtype matter.}
  - &gradient {<<: *original, name: output, doc: Gradient of the original images.}
bases:
  Resize:
    inputs:
      - {name: images, type: T, shape: "batch height width channels", doc: The images to resize.}
      - {name: size, type: int32, shape: "2", doc: The new height and width.}
    outputs: [*resized]
    attrs: [*T, *align_corners]
    constraints:
      - check: 0 not in shape(images)[1:3]
        message: The height and width of images must be positive.
  HalfPixel:
    attrs: [*T, *align_corners, *half_pixel_centers]
    constraints:
      - check: not (align_corners and half_pixel_centers)
        message: align_corners and half_pixel_centers are both true; choose one.
  ResizeGradient:
    extends: HalfPixel
    inputs: [*grads]
    outputs: [*gradient]
    constraints:
      - check: 0 not in shape(grads)[1:3]
        message: The height and width of grads must be positive.
ops:
  - name: ResizeBilinear
    extends: [Resize, HalfPixel]
    summary: Resizes images by linear interpolation between the four nearest pixels.
    description: |
      Shrinking by more than half skips pixels; `ResizeArea` does not.

      >>> image = np.float32([0, 4]).reshape(1, 1, 2, 1)
      >>> ops.image.resize_bilinear(image, [1, 4], half_pixel_centers=True).numpy().ravel()
      array([0., 1., 3., 4.], dtype=float32)
      >>> ops.image.resize_bilinear(image, [1, 5], align_corners=True).numpy().ravel()
      array([0., 1., 2., 3., 4.], dtype=float32)

  - name: ResizeBicubic
    extends: [Resize, HalfPixel]
    summary: Resizes images by cubic interpolation between the sixteen nearest pixels.
    description: |
      The result is sharper than that of `ResizeBilinear`, and may overshoot the input's range. The
      cubic is Keys's, with $a = -0.5$ for `half_pixel_centers` and $a = -0.75$ otherwise.

      >>> step = np.float32([0, 0, 32, 32]).reshape(1, 1, 4, 1)
      >>> ops.image.resize_bicubic(step, [1, 7], align_corners=True).numpy().ravel()
      array([ 0., -3.,  0., 16., 32., 35., 32.], dtype=float32)

  - name: ResizeNearestNeighbor
    extends: [Resize, HalfPixel]
    summary: Resizes images by copying the nearest pixel, which keeps their dtype and values.
    description: |
      >>> ops.image.resize_nearest_neighbor([[[[1], [2]]]], [1, 4]).numpy().ravel()
      array([1, 1, 2, 2], dtype=int32)
    outputs: [{name: resized_images, type: T}]

  - name: ResizeArea
    extends: Resize
    summary: Resizes images by averaging the area that each new pixel covers.
    description: |
      A pixel that is partly covered counts in proportion. This is the best choice for shrinking.

      >>> image = np.float32([1, 3, 5, 9]).reshape(1, 1, 4, 1)
      >>> ops.image.resize_area(image, [1, 2]).numpy().ravel()
      array([2., 7.], dtype=float32)

  - name: ResizeBilinearGrad
    extends: ResizeGradient
    summary: The gradient of `ResizeBilinear`.
    inputs: [*original]
    attrs: [{name: T, allowed: float}]
    constraints:
      - check: 0 not in shape(original_image)[1:3]
        message: The height and width of original_image must be positive.

  - name: ResizeBicubicGrad
    extends: ResizeGradient
    summary: The gradient of `ResizeBicubic`.
    inputs: [*original]
    attrs: [{name: T, allowed: [float32, float64]}]
    constraints:
      - check: 0 not in shape(original_image)[1:3]
        message: The height and width of original_image must be positive.

  - name: ResizeNearestNeighborGrad
    extends: ResizeGradient
    summary: The gradient of `ResizeNearestNeighbor`, which sums over the copies of each pixel.
    inputs:
      - {name: grads, type: T}
      - {name: size, type: int32, shape: "2", doc: The original height and width.}
    outputs: [{<<: *gradient, shape: "batch _ _ channels"}]
    attrs: [{name: T, allowed: [float, uint8, int8, int32]}]
