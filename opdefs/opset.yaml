package: opwright_ops
title: Opwright standard ops
description: Ops with TensorFlow's names, signatures and semantics, computed with NumPy.
out: ../generated
kernels: opwright_kernels
# A set may name dtypes and earlier sets. An op's `allowed` may do the same.
types:
  float: [float16, bfloat16, float32, float64]
  complex: [complex64, complex128]
  signed: [int8, int16, int32, int64]
  unsigned: [uint8, uint16, uint32, uint64]
  integer: [signed, unsigned]
  index: [int32, int64]
  inexact: [float, complex]
  real: [float, integer]
  quantized: [qint8, quint8, qint16, quint16, qint32]
  number: [real, complex, quantized]
