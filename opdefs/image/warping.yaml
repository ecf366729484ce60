group: image
shared:
  - &images {name: images, type: T, shape: "batch height width channels", doc: The images.}
  - &result {name: resized_images, type: float32, shape: "batch _ _ channels", doc: The new images.}
  - &scale {name: scale, type: float32, shape: "2", doc: How much to enlarge the height and the width.}
  - &translation {name: translation, type: float32, shape: "2", doc: "How far to move down and right, in new pixels."}
  - &kernel_type
    name: kernel_type
    type: string
    default: lanczos3
    doc: >-
      The filter: `box`, `triangle`, `gaussian`, `keyscubic`, `mitchellcubic`, `lanczos1`,
      `lanczos3` or `lanczos5`.
  - &antialias {name: antialias, type: bool, default: true, doc: "Whether the filter widens when the image shrinks, so that no pixel is skipped."}
ops:
  - name: ScaleAndTranslate
    summary: Resizes and moves images with a choice of filters.
    description: |
      A new pixel whose centre is outside the old image is zero. Only `images` has a gradient.

      >>> image = np.float32([0, 2, 4, 8]).reshape(1, 1, 4, 1)
      >>> ops.image.scale_and_translate(image, [1, 2], [1, 0.5], [0, 0], kernel_type="box").numpy().ravel()
      array([1., 6.], dtype=float32)
    inputs:
      - *images
      - {name: size, type: int32, shape: "2", doc: The new height and width.}
      - *scale
      - *translation
    outputs: [*result]
    attrs:
      - {name: T, type: type, allowed: [float, signed, uint8, uint16]}
      - *kernel_type
      - *antialias

  - name: ScaleAndTranslateGrad
    summary: Gives the gradient of the images that `ScaleAndTranslate` read.
    inputs:
      - {<<: *result, name: grads, type: T, doc: Gradient of the new images.}
      - {<<: *images, name: original_image, doc: The old images. Only their shape matters.}
      - *scale
      - *translation
    outputs:
      - {<<: *images, name: output, doc: Gradient of the old images.}
    attrs:
      - {name: T, type: type, allowed: [float32]}
      - *kernel_type
      - *antialias

  - name: ImageProjectiveTransformV3
    summary: Rotates, shears, zooms or otherwise warps images.
    description: |
      With the transform $(a_0, a_1, a_2, b_0, b_1, b_2, c_0, c_1)$, the new pixel $(x, y)$ is read at
      $(a_0 x + a_1 y + a_2, b_0 x + b_1 y + b_2) / (c_0 x + c_1 y + 1)$. As in TensorFlow, the
      gradient is the inverse warp, which is exact only for a warp that moves whole pixels.

      >>> image, shift = np.float32([1, 2, 3]).reshape(1, 1, 3, 1), [[1, 0, 1, 0, 1, 0, 0, 0]]
      >>> ops.image.image_projective_transform_v3(image, shift, [1, 3], 0, "NEAREST").numpy().ravel()
      array([2., 3., 0.], dtype=float32)
    inputs:
      - {<<: *images, type: dtype}
      - {name: transforms, type: float32, shape: "_ 8", doc: "One transform for each image, or one for all."}
      - {name: output_shape, type: int32, shape: "2", doc: The new height and width.}
      - {name: fill_value, type: float32, shape: "", doc: "What lies outside the image, for `CONSTANT`."}
    outputs:
      - {<<: *result, name: transformed_images, type: dtype}
    attrs:
      - {name: dtype, type: type, allowed: [float, index, uint8]}
      - {name: interpolation, type: string, doc: "`NEAREST` or `BILINEAR`."}
      - {name: fill_mode, type: string, default: CONSTANT, doc: "What lies outside the image: `CONSTANT`, `NEAREST`, `REFLECT` or `WRAP`."}
    constraints:
      - check: interpolation in ["NEAREST", "BILINEAR"]
        message: interpolation is not one that is allowed.
      - check: fill_mode in ["CONSTANT", "NEAREST", "REFLECT", "WRAP"]
        message: fill_mode is not one that is allowed.
      - check: shape(transforms)[0] in [1, batch]
        message: transforms needs 1 row, or one for each image.
