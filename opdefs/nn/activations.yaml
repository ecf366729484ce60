group: nn
shared:
  - &float {name: T, type: type, allowed: float}
  - &real {name: T, type: type, allowed: real}
  - &leaky
    - {name: alpha, type: float, default: 0.2, doc: The slope for inputs that are not positive.}
    - {<<: *float, default: float32}
  - &features {name: features, type: T, shape: "*shape", doc: The values to activate.}
  - &gradients {name: gradients, type: T, shape: "*shape", doc: Gradient of the activations.}
  - &activation
    inputs: [*features]
    outputs:
      - {name: activations, type: T, shape: "*shape", doc: The function of each element.}
    attrs: [*float]
  - &from_features
    inputs: [*gradients, {<<: *features, doc: The values that were activated.}]
    outputs:
      - {name: backprops, type: T, shape: "*shape", doc: Gradient of the features.}
    attrs: [*float]
  - &from_outputs
    <<: *from_features
    inputs: [*gradients, {name: outputs, type: T, shape: "*shape", doc: The activations.}]
ops:
  - <<: *activation
    name: Relu
    summary: Replaces negative elements with zero.
    description: |
      The rectifier, $\max(x, 0)$. NaN stays NaN.

      >>> ops.nn.relu([-2.0, 0.0, 3.0]).numpy()
      array([0., 0., 3.], dtype=float32)
    attrs: [{name: T, type: type, allowed: [real, qint8]}]

  - <<: *from_features
    name: ReluGrad
    summary: The gradient of `Relu`, which passes where the feature is positive.
    attrs: [*real]

  - <<: *activation
    name: Relu6
    summary: Clips each element to the range from 0 to 6.
    description: |
      >>> ops.nn.relu6([-2.0, 3.0, 8.0]).numpy()
      array([0., 3., 6.], dtype=float32)
    attrs: [*real]

  - <<: *from_features
    name: Relu6Grad
    summary: The gradient of `Relu6`, which passes where the feature is strictly between 0 and 6.
    attrs: [*real]

  - <<: *activation
    name: LeakyRelu
    summary: Multiplies negative elements by `alpha`.
    description: |
      >>> ops.nn.leaky_relu([-2.0, 3.0], alpha=0.25).numpy()
      array([-0.5,  3. ], dtype=float32)
    attrs: *leaky

  - <<: *from_features
    name: LeakyReluGrad
    summary: The gradient of `LeakyRelu`, which is scaled by `alpha` where the feature is not positive.
    attrs: *leaky

  - <<: *activation
    name: Elu
    summary: The exponential linear unit, which levels off at -1.
    description: |
      It is $x$ for positive $x$, and $e^x - 1$ otherwise.

      >>> ops.nn.elu([-100.0, 0.0, 2.0]).numpy()
      array([-1.,  0.,  2.], dtype=float32)

  - <<: *from_outputs
    name: EluGrad
    summary: The gradient of `Elu`, worked out from its outputs.

  - <<: *activation
    name: Selu
    summary: The scaled exponential linear unit, which keeps a mean of 0 and a variance of 1.
    description: |
      It is $\lambda x$ for positive $x$, and $\lambda \alpha (e^x - 1)$ otherwise, where
      $\lambda \approx 1.0507$ and $\alpha \approx 1.6733$.

      >>> ops.nn.selu([-100.0, 0.0, 1.0]).numpy().round(4)
      array([-1.7581,  0.    ,  1.0507], dtype=float32)

  - <<: *from_outputs
    name: SeluGrad
    summary: The gradient of `Selu`, worked out from its outputs.

  - <<: *activation
    name: Softplus
    summary: A smooth rectifier, whose result is positive.
    description: |
      It is $\log(1 + e^x)$, computed so that large inputs do not overflow.

      >>> ops.nn.softplus([0.0, 100.0]).numpy().round(3)
      array([  0.693, 100.   ], dtype=float32)

  - <<: *from_features
    name: SoftplusGrad
    summary: The gradient of `Softplus`, which is scaled by the sigmoid of the feature.

  - <<: *activation
    name: Softsign
    summary: Squashes each element into the range from -1 to 1, more gently than `Tanh`.
    description: |
      It is $x / (1 + |x|)$.

      >>> ops.nn.softsign([-3.0, 0.0, 1.0]).numpy()
      array([-0.75,  0.  ,  0.5 ], dtype=float32)

  - <<: *from_features
    name: SoftsignGrad
    summary: The gradient of `Softsign`.
