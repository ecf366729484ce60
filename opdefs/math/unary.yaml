group: math
shared:
  - &T {name: T, type: type, doc: Dtype of the input and the result.}
  - &inexact
    inputs: [{name: x, type: T, shape: "*shape", doc: Values of any shape.}]
    outputs: [{name: y, type: T, shape: "*shape", doc: The result for each element.}]
    attrs: [{<<: *T, allowed: inexact}]
  - &signed {<<: *inexact, attrs: [{<<: *T, allowed: [inexact, signed]}]}
  - &float {<<: *inexact, attrs: [{<<: *T, allowed: float}]}
  - &rounding {<<: *float, differentiable: false}
  - &backward
    inputs:
      - {name: y, type: T, shape: "*shape", doc: Output of the forward op.}
      - {name: dy, type: T, shape: "*shape", doc: Gradient of that output.}
    outputs: [{name: z, type: T, shape: "*shape", doc: Gradient of the forward op's input.}]
    attrs: [{<<: *T, allowed: inexact}]
ops:
  - name: Abs
    <<: *inexact
    operator: abs
    summary: Computes $|x|$ elementwise.
    description: For complex numbers, see `ComplexAbs`.
    attrs: [{<<: *T, allowed: [float, signed]}]
  - {name: Neg, <<: *signed, operator: neg, aliases: [negative], summary: Computes $-x$ elementwise.}
  - name: Sign
    <<: *signed
    summary: Computes $x / |x|$ elementwise, and 0 for 0.
    description: |
      >>> ops.math.sign([-2.5, 0.0, 7.0, np.nan]).numpy()
      array([-1., 0., 1., nan], dtype=float32)
  - name: Square
    <<: *inexact
    summary: Computes $x^2$ elementwise.
    attrs: [{<<: *T, allowed: [real, complex]}]
  - name: Reciprocal
    <<: *signed
    summary: Computes $1 / x$ elementwise.
    description: For integers the result is rounded toward zero, and a zero is refused.
  - name: Inv
    <<: *signed
    summary: Computes $1 / x$ elementwise.
    description: This is an older name for `Reciprocal`.
  - name: Sqrt
    <<: *inexact
    summary: Computes $\sqrt{x}$ elementwise.
    description: A negative real number gives NaN.
  - name: Rsqrt
    <<: *inexact
    summary: Computes $1 / \sqrt{x}$ elementwise.
    description: |
      >>> ops.math.rsqrt([4.0, 0.0]).numpy()
      array([0.5, inf], dtype=float32)

  - {name: Ceil, <<: *rounding, summary: Rounds each element up to a whole number.}
  - {name: Floor, <<: *rounding, summary: Rounds each element down to a whole number.}
  - name: Rint
    <<: *rounding
    summary: Rounds each element to the nearest whole number, and a half to the even one.
    description: |
      >>> ops.math.rint([0.5, 1.5, 2.5, -2.6]).numpy()
      array([ 0., 2., 2., -3.], dtype=float32)
  - name: Round
    <<: *signed
    differentiable: false
    summary: Rounds each element to the nearest whole number, and a half to the even one.
    description: Unlike `Rint` it also takes integers, which it leaves alone, and complex numbers.

  - {name: Exp, <<: *inexact, summary: Computes $e^x$ elementwise.}
  - name: Expm1
    <<: *inexact
    summary: Computes $e^x - 1$ elementwise, accurately even for tiny `x`.
    description: |
      >>> ops.math.expm1([1e-20]).numpy()
      array([1.e-20], dtype=float32)
  - name: Log
    <<: *inexact
    summary: Computes the natural logarithm elementwise.
    description: Zero gives $-\infty$, and a negative real number gives NaN.
  - name: Log1p
    <<: *inexact
    summary: Computes $\log(1 + x)$ elementwise, accurately even for tiny `x`.
    description: |
      >>> ops.math.log1p([1e-20]).numpy()
      array([1.e-20], dtype=float32)
  - name: Sigmoid
    <<: *inexact
    summary: Computes the logistic function $1 / (1 + e^{-x})$ elementwise.
    description: |
      >>> ops.math.sigmoid([-1000.0, 0.0, 1000.0]).numpy()
      array([0. , 0.5, 1. ], dtype=float32)

  - {name: Sin, <<: *inexact, summary: Computes the sine of angles in radians.}
  - {name: Cos, <<: *inexact, summary: Computes the cosine of angles in radians.}
  - {name: Tan, <<: *inexact, summary: Computes the tangent of angles in radians.}
  - name: Asin
    <<: *inexact
    summary: Computes the inverse sine, from $-\pi/2$ to $\pi/2$.
    description: &unit_domain A real number outside $[-1, 1]$ gives NaN.
  - name: Acos
    <<: *inexact
    summary: Computes the inverse cosine, from 0 to $\pi$.
    description: *unit_domain
  - name: Atan
    <<: *inexact
    summary: Computes the inverse tangent, from $-\pi/2$ to $\pi/2$.
    description: For the angle of a point in any quadrant, see `Atan2`.
  - {name: Sinh, <<: *inexact, summary: Computes the hyperbolic sine elementwise.}
  - {name: Cosh, <<: *inexact, summary: Computes the hyperbolic cosine elementwise.}
  - {name: Tanh, <<: *inexact, summary: Computes the hyperbolic tangent elementwise.}
  - {name: Asinh, <<: *inexact, summary: Computes the inverse hyperbolic sine elementwise.}
  - name: Acosh
    <<: *inexact
    summary: Computes the inverse hyperbolic cosine elementwise.
    description: A real number below 1 gives NaN.
  - name: Atanh
    <<: *inexact
    summary: Computes the inverse hyperbolic tangent elementwise.
    description: *unit_domain

  - name: Erf
    <<: *float
    summary: Computes the error function elementwise.
    description: |
      It is $\frac{2}{\sqrt\pi} \int_0^x e^{-t^2} dt$.

      >>> ops.math.erf([0.0, 1.0, np.inf]).numpy().round(4)
      array([0. , 0.8427, 1. ], dtype=float32)
  - name: Erfc
    <<: *float
    summary: Computes one minus the error function, accurately even for large `x`.
    description: |
      >>> print(f"{float(ops.math.erfc(6.0)):.2e}")
      2.15e-17
  - name: Erfinv
    <<: *float
    summary: Computes the inverse of `Erf` elementwise.
    description: *unit_domain
  - name: Ndtri
    <<: *float
    summary: Computes quantiles of the standard normal distribution.
    description: |
      A probability outside $[0, 1]$ gives NaN.

      >>> ops.math.ndtri([0.5, 0.975]).numpy().round(2)
      array([0. , 1.96], dtype=float32)
  - name: Lgamma
    <<: *float
    summary: Computes $\log |\Gamma(x)|$ elementwise.
    description: |
      For a whole number $n$, $\Gamma(n + 1)$ is $n!$.

      >>> np.exp(ops.math.lgamma([4.0, 6.0]).numpy()).round()
      array([ 6., 120.], dtype=float32)
  - name: Digamma
    <<: *float
    summary: Computes the derivative of `Lgamma` elementwise.
    description: |
      Of its poles, zero gives minus infinity and the negative whole numbers give NaN.

      >>> ops.math.digamma([1.0, 0.0]).numpy().round(4)
      array([-0.5772, -inf], dtype=float32)
  - name: BesselI0
    <<: *float
    summary: Computes $I_0(x)$, the modified Bessel function of the first kind and order 0.
    description: It grows about as fast as $e^{|x|}$; `BesselI0e` does not overflow.
  - name: BesselI1
    <<: *float
    summary: Computes $I_1(x)$, the modified Bessel function of the first kind and order 1.
    description: It grows about as fast as $e^{|x|}$; `BesselI1e` does not overflow.
  - name: BesselI0e
    <<: *float
    summary: Computes $e^{-|x|} I_0(x)$, which is `BesselI0` without its exponential growth.
    description: |
      >>> ops.math.bessel_i0e([0.0, 1000.0]).numpy().round(4)
      array([1. , 0.0126], dtype=float32)
  - name: BesselI1e
    <<: *float
    summary: Computes $e^{-|x|} I_1(x)$, which is `BesselI1` without its exponential growth.
    description: |
      >>> ops.math.bessel_i1e([0.0, -1000.0]).numpy().round(4)
      array([ 0. , -0.0126], dtype=float32)

  - name: SigmoidGrad
    <<: *backward
    summary: Computes the gradient of `Sigmoid` from its output.
    description: The result is $dy \cdot y (1 - y)$.
  - name: TanhGrad
    <<: *backward
    summary: Computes the gradient of `Tanh` from its output.
    description: The result is $dy \cdot (1 - y^2)$.
  - name: ReciprocalGrad
    <<: *backward
    summary: Computes the gradient of `Reciprocal` from its output.
    description: |
      The result is $-dy \cdot \bar y^2$, where $\bar y$ is the conjugate of `y`.
      It is zero wherever `dy` is, even if the slope is infinite.
  - name: SqrtGrad
    <<: *backward
    summary: Computes the gradient of `Sqrt` from its output.
    description: |
      The result is $dy / (2 \bar y)$, where $\bar y$ is the conjugate of `y`.
      It is zero wherever `dy` is, even if the slope is infinite.
  - name: RsqrtGrad
    <<: *backward
    summary: Computes the gradient of `Rsqrt` from its output.
    description: |
      The result is $-dy \cdot \bar y^3 / 2$, where $\bar y$ is the conjugate of `y`.
      It is zero wherever `dy` is, even if the slope is infinite.
