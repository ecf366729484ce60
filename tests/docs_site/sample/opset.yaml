package: documented_ops
title: Documented <ops>
version: "1.2"
types:
  float: [float32, float64]
