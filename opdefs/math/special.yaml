group: math
shared:
  - &T {name: T, type: type, allowed: [float32, float64], doc: Dtype of the inputs and the result.}
  - &operand {type: T, shape: "*#shape"}
  - &result [{name: z, type: T, shape: "*shape", doc: The result for each element.}]
  - &gamma
    inputs:
      - {name: a, <<: *operand, doc: Shape parameter; NaN results unless it is positive.}
      - {name: x, <<: *operand, doc: "Where the integral is split, from 0 up; it is broadcast with `a`."}
    outputs: *result
    attrs: [{<<: *T, allowed: float}]
ops:
  - name: Igamma
    <<: *gamma
    summary: Computes the lower regularized incomplete gamma function.
    description: |
      It is $\frac{1}{\Gamma(a)} \int_0^x t^{a-1} e^{-t} dt$, the distribution function of a gamma
      variable.

      >>> ops.math.igamma(1.0, [0.0, 1.0, 50.0]).numpy().round(3)
      array([0. , 0.632, 1. ], dtype=float32)

  - name: Igammac
    <<: *gamma
    summary: Computes the upper regularized incomplete gamma function.
    description: |
      It is one minus `Igamma`, but stays accurate where that is close to 1.

      >>> print(f"{float(ops.math.igammac(1.0, 50.0)):.2e}")
      1.93e-22

  - name: IgammaGradA
    <<: *gamma
    summary: Computes the derivative of `Igamma` with respect to `a`.
    description: |
      It can itself be differentiated with respect to `x` only.

      >>> ops.math.igamma_grad_a(1.0, [0.0, 1.0]).numpy().round(3)
      array([ 0. , -0.432], dtype=float32)
    attrs: [*T]

  - name: Polygamma
    summary: Computes a derivative of `Digamma`.
    description: |
      >>> ops.math.polygamma([0.0, 1.0], 1.0).numpy().round(3)
      array([-0.577, 1.645], dtype=float32)
    inputs:
      - {name: a, <<: *operand, doc: "Which derivative: a whole number from 0 up. Others give NaN."}
      - {name: x, <<: *operand, doc: Where it is taken; it is broadcast with `a`.}
    outputs: *result
    attrs: [*T]

  - name: Zeta
    summary: Computes the Hurwitz zeta function $\sum_{n \ge 0} (q + n)^{-x}$.
    description: |
      It can be differentiated with respect to `q` only.

      >>> ops.math.zeta([2.0, 4.0], 1.0).numpy().round(3)
      array([1.645, 1.082], dtype=float32)
    inputs:
      - {name: x, <<: *operand, doc: Exponent. The sum converges above 1.}
      - {name: q, <<: *operand, doc: Offset; it is broadcast with `x`. 1 gives Riemann's function.}
    outputs: *result
    attrs: [*T]

  - name: Betainc
    summary: Computes the regularized incomplete beta function.
    description: |
      It is $\frac{1}{B(a, b)} \int_0^x t^{a-1} (1-t)^{b-1} dt$, the distribution function of a beta
      variable. Inputs that are not scalars must have one shape. It can be differentiated with
      respect to `x` only.

      >>> ops.math.betainc(2.0, 1.0, [0.0, 0.5, 1.0]).numpy()
      array([0. , 0.25, 1. ], dtype=float32)
    inputs:
      - {name: a, type: T, doc: First shape parameter; NaN results unless it is positive.}
      - {name: b, type: T, doc: Second shape parameter; NaN results unless it is positive.}
      - {name: x, type: T, doc: "Upper end of the integral, from 0 to 1."}
    outputs: [{name: z, type: T, doc: The result for each element.}]
    attrs: [*T]
