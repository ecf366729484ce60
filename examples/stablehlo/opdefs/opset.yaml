package: stablehlo_ops
title: StableHLO
description: |
  A part of [StableHLO](https://openxla.org/stablehlo), the op set between machine-learning
  frameworks and compilers. Its ops never broadcast or convert their inputs on their own.
out: ../src
kernels: stablehlo_kernels
metadata: {dialect: stablehlo}

types:
  signed: [int8, int16, int32, int64]
  unsigned: [uint8, uint16, uint32, uint64]
  integer: [signed, unsigned]
  float: [bfloat16, float16, float32, float64]
  complex: [complex64, complex128]
  inexact: [float, complex]
  number: [integer, inexact]
  element: [bool, number]

dtype_maps:
  real: {complex64: float32, complex128: float64}
  complex: {float32: complex64, float64: complex128}

enums:
  ComparisonDirection: [EQ, NE, GE, GT, LE, LT]
  ComparisonType:
    doc: How values are ordered. `TOTALORDER` is -NaN < -inf < -0.0 < 0.0 < inf < NaN.
    values: [FLOAT, TOTALORDER, SIGNED, UNSIGNED]
  Precision:
    doc: How much accuracy a device may trade for speed, from most to least.
    values: [DEFAULT, HIGH, HIGHEST]

structs:
  DotDimensionNumbers:
    doc: Which axes of a product's two sides are paired. The lists of a pair match item by item.
    fields:
      - &axes {name: lhs_batching_dimensions, type: "list[int]", minimum: 0, default: []}
      - {<<: *axes, name: rhs_batching_dimensions}
      - {<<: *axes, name: lhs_contracting_dimensions}
      - {<<: *axes, name: rhs_contracting_dimensions}

  ConvDimensionNumbers:
    doc: The role of each axis of a convolution's input, kernel and output.
    fields:
      - &axis {name: input_batch_dimension, type: int, minimum: 0}
      - {<<: *axis, name: input_feature_dimension}
      - {<<: *axes, name: input_spatial_dimensions}
      - {<<: *axis, name: kernel_input_feature_dimension}
      - {<<: *axis, name: kernel_output_feature_dimension}
      - {<<: *axes, name: kernel_spatial_dimensions}
      - {<<: *axis, name: output_batch_dimension}
      - {<<: *axis, name: output_feature_dimension}
      - {<<: *axes, name: output_spatial_dimensions}

  GatherDimensionNumbers:
    doc: How the axes of a gather's operand, indices and result relate.
    fields:
      - {<<: *axes, name: offset_dims, doc: The result's axes that run along a slice.}
      - {<<: *axes, name: collapsed_slice_dims, doc: The operand's axes that slices drop.}
      - {<<: *axes, name: operand_batching_dims, doc: The operand's axes that follow the indices'.}
      - {<<: *axes, name: start_indices_batching_dims, doc: The axes of the indices that they follow.}
      - {<<: *axes, name: start_index_map, doc: The operand's axis for each item of an index.}
      - <<: *axis
        name: index_vector_dim
        doc: The axis of the indices along which one index lies, or their rank if each is a scalar.
