group: state
shared:
  - &var {name: var, type: resource, shape: "", doc: The variable to train.}
  - &lr {name: lr, type: T, shape: "", doc: The learning rate.}
  - &grad {name: grad, type: T, doc: "The gradient, in the variable's shape."}
  - &T {name: T, type: type, allowed: number, doc: The variable's dtype.}
  - &use_locking
    name: use_locking
    type: bool
    default: false
    doc: Ignored by the NumPy runtime, where every update is atomic.
  - &use_nesterov
    name: use_nesterov
    type: bool
    default: false
    doc: Whether to step as if the momentum had been applied once more.
  - &momentum
    inputs:
      - *var
      - {name: accum, type: resource, shape: "", doc: "The velocity, a variable that starts at zero."}
      - *lr
      - *grad
      - {name: momentum, type: T, shape: "", doc: The share of the velocity that is kept.}
    attrs: [*T, *use_locking, *use_nesterov]
    stateful: true
  - &epsilon {name: epsilon, type: T, shape: "", doc: Keeps the divisor away from zero.}
  - &squares {<<: *var, name: accum, doc: The sum of the gradient's squares so far.}
  - &adagrad
    attrs:
      - *T
      - *use_locking
      - {name: update_slots, type: bool, default: true, doc: Whether `accum` changes.}
    stateful: true
bases:
  AdaptiveStep:
    constraints:
      - check: T in ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"]
        message: The step takes a square root, and so needs a float or complex dtype.
ops:
  - name: ResourceApplyGradientDescent
    summary: Takes one step of gradient descent, `var -= alpha * delta`.
    description: |
      >>> w = ops.state.var_handle_op(np.float32, (2,))
      >>> _ = ops.state.assign_variable_op(w, [1.0, 1.0])
      >>> _ = ops.state.resource_apply_gradient_descent(w, 0.5, [1.0, -2.0])
      >>> ops.state.read_variable_op(w, np.float32).numpy()
      array([0.5, 2. ], dtype=float32)
    inputs:
      - *var
      - {<<: *lr, name: alpha}
      - {<<: *grad, name: delta}
    attrs: [*T, *use_locking]
    stateful: true

  - <<: *momentum
    name: ResourceApplyMomentum
    summary: Takes one step of gradient descent with momentum.
    description: |
      First `accum = momentum * accum + grad`, then `var -= lr * accum`. With `use_nesterov`,
      `var -= lr * (grad + momentum * accum)`.

  - <<: *momentum
    name: ResourceApplyKerasMomentum
    summary: Takes one step with momentum, where the velocity includes the learning rate.
    description: |
      First `accum = momentum * accum - lr * grad`, then `var += accum`. With `use_nesterov`,
      `var += momentum * accum - lr * grad`.

  - name: ResourceApplyAdam
    extends: AdaptiveStep
    summary: Takes one step of the Adam optimiser.
    description: |
      With gradient $g$, at step $t$ counted from 1:
      $m \leftarrow \beta_1 m + (1 - \beta_1) g$ and
      $v \leftarrow \beta_2 v + (1 - \beta_2) g^2$, and then `var` is lowered by
      $\mathrm{lr} \frac{\sqrt{1 - \beta_2^t}}{1 - \beta_1^t} \frac{m}{\sqrt{v} + \epsilon}$.
    inputs:
      - *var
      - {name: m, type: resource, shape: "", doc: Running mean of the gradient; starts at zero.}
      - {name: v, type: resource, shape: "", doc: Running mean of its square; starts at zero.}
      - {name: beta1_power, type: T, shape: "", doc: "`beta1` to the power of the step number."}
      - {name: beta2_power, type: T, shape: "", doc: "`beta2` to the power of the step number."}
      - *lr
      - {name: beta1, type: T, shape: "", doc: The share of `m` that is kept.}
      - {name: beta2, type: T, shape: "", doc: The share of `v` that is kept.}
      - *epsilon
      - *grad
    attrs: [*T, *use_locking, *use_nesterov]
    stateful: true

  - <<: *adagrad
    name: ResourceApplyAdagrad
    extends: AdaptiveStep
    summary: Takes one step of Adagrad, which slows each element by its past gradients.
    description: First `accum += grad * grad`, then `var -= lr * grad / sqrt(accum)`.
    inputs: [*var, *squares, *lr, *grad]

  - <<: *adagrad
    name: ResourceApplyAdagradV2
    extends: AdaptiveStep
    summary: Takes one step of Adagrad, with a divisor that is never zero.
    description: First `accum += grad * grad`, then `var -= lr * grad / (sqrt(accum) + epsilon)`.
    inputs: [*var, *squares, *lr, *epsilon, *grad]

  - name: ResourceApplyRMSProp
    extends: AdaptiveStep
    summary: Takes one step of RMSProp, which slows each element by its recent gradients.
    description: |
      First `ms = rho * ms + (1 - rho) * grad * grad`, then
      `mom = momentum * mom + lr * grad / sqrt(ms + epsilon)`, and then `var -= mom`.
    inputs:
      - *var
      - {<<: *var, name: ms, doc: Running mean of the gradient's square.}
      - {<<: *var, name: mom, doc: "The velocity, a variable that starts at zero."}
      - *lr
      - {<<: *lr, name: rho, doc: The share of `ms` that is kept.}
      - {<<: *lr, name: momentum, doc: The share of the velocity that is kept.}
      - *epsilon
      - *grad
    attrs: [*T, *use_locking]
    stateful: true
