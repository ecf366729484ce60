group: image
shared:
  - &float [{name: T, type: type, allowed: float, default: float32}]
  - &narrow [{name: T, type: type, allowed: [float16, float32], default: float32}]
  - &pixels {type: T, shape: "*pixels 3"}
  - &rgb_images {name: images, type: T, shape: "*batch height width 3", doc: RGB images.}
  - &images {name: images, type: T, shape: "*batch height width channels", doc: One image or a batch of them.}
  - &adjusted {name: output, doc: The adjusted images.}
ops:
  - name: RGBToHSV
    summary: Converts red, green and blue to hue, saturation and value.
    description: |
      All six run from 0 to 1. Hue goes once around the colour wheel, from red through green (1/3)
      and blue (2/3). Greys have a hue of 0.

      >>> ops.image.rgb_to_hsv([0.0, 0.5, 0.5]).numpy()
      array([0.5, 1. , 0.5], dtype=float32)
    inputs: [{<<: *pixels, name: images, doc: RGB pixels.}]
    outputs: [{<<: *pixels, name: output, doc: HSV pixels.}]
    attrs: *float

  - name: HSVToRGB
    summary: Converts hue, saturation and value to red, green and blue.
    description: |
      This undoes `RGBToHSV`. All six run from 0 to 1.

      >>> ops.image.hsv_to_rgb([0.5, 1.0, 0.5]).numpy()
      array([0. , 0.5, 0.5], dtype=float32)
    inputs: [{<<: *pixels, name: images, doc: HSV pixels.}]
    outputs: [{<<: *pixels, name: output, doc: RGB pixels.}]
    attrs: *float

  - name: AdjustHue
    summary: Turns every pixel around the colour wheel, keeping its saturation and value.
    description: |
      Half a turn makes red cyan:

      >>> ops.image.adjust_hue([[[1.0, 0.0, 0.0]]], 0.5).numpy()
      array([[[0., 1., 1.]]], dtype=float32)
    inputs:
      - *rgb_images
      - {name: delta, type: float32, shape: "", doc: "What is added to the hue, in whole turns."}
    outputs: [{<<: [*adjusted, *rgb_images]}]
    attrs: *narrow

  - name: AdjustSaturation
    summary: Multiplies every pixel's saturation, keeping its hue and value.
    description: |
      The new saturation is clipped to the range from 0 to 1.

      >>> ops.image.adjust_saturation([[[1.0, 0.0, 0.0]]], 0.5).numpy()
      array([[[1. , 0.5, 0.5]]], dtype=float32)
    inputs:
      - *rgb_images
      - {name: scale, type: float32, shape: "", doc: The factor; 0 gives grey.}
    outputs: [{<<: [*adjusted, *rgb_images]}]
    attrs: *narrow

  - name: AdjustContrastv2
    aliases: [adjust_contrast]
    summary: Scales every pixel's distance from the mean of its channel in its image.
    description: |
      The result is not clipped.

      >>> ops.image.adjust_contrast([[[1.0], [3.0]]], 3.0).numpy().ravel()
      array([-1.,  5.], dtype=float32)
    inputs:
      - *images
      - {name: contrast_factor, type: float32, shape: "", doc: The factor; 1 changes nothing.}
    outputs: [{<<: [*adjusted, *images]}]
    attrs: *narrow
