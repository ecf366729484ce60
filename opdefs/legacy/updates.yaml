group: legacy
shared:
  - &var {name: var, type: T, ref: true, shape: "*s", doc: The `VariableV2` to change.}
  - &rate {name: lr, type: T, shape: "", doc: The learning rate.}
  - &grad {name: grad, type: T, shape: "*s", doc: The gradient.}
  - &T {name: T, type: type, allowed: number, doc: The variable's dtype.}
  - &Tindices {name: Tindices, type: type, allowed: index}
  - &use_locking {name: use_locking, type: bool, default: false, doc: Asks TensorFlow to hold a lock. The NumPy runtime always does.}
  - &optimizer
    outputs:
      - {<<: *var, name: out, doc: "The variable, after the change."}
    attrs:
      - *T
      - *use_locking
      - {name: use_nesterov, type: bool, default: false, doc: Whether to use Nesterov's momentum.}
    differentiable: false
  - &scatter
    inputs:
      - {<<: *var, name: ref}
      - {name: indices, type: Tindices, doc: Positions along the variable's first axis.}
      - {name: updates, type: T, doc: "One row for each index, or a scalar to use for all of them."}
    outputs:
      - {<<: *var, name: output_ref, doc: "The variable, after the change."}
    attrs: [*T, *Tindices, *use_locking]
    differentiable: false
ops:
  - <<: *optimizer
    name: ApplyMomentum
    summary: Does to a `VariableV2` what `ResourceApplyMomentum` does to a handle's variable.
    inputs:
      - *var
      - {<<: *var, name: accum, doc: The velocity.}
      - *rate
      - *grad
      - {<<: *rate, name: momentum, doc: How much of the velocity is kept.}

  - <<: *optimizer
    name: ApplyAdam
    extends: AdaptiveStep
    summary: Does to a `VariableV2` what `ResourceApplyAdam` does to a handle's variable.
    inputs:
      - *var
      - {<<: *var, name: m, doc: The running mean of the gradient.}
      - {<<: *var, name: v, doc: The running mean of its square.}
      - {<<: *rate, name: beta1_power, doc: "`beta1` to the power of the step's number."}
      - {<<: *rate, name: beta2_power, doc: The same for `beta2`.}
      - *rate
      - {<<: *rate, name: beta1, doc: How much of `m` is kept.}
      - {<<: *rate, name: beta2, doc: How much of `v` is kept.}
      - {<<: *rate, name: epsilon, doc: Keeps the divisor from zero.}
      - *grad

  - <<: *optimizer
    name: ApplyAdagrad
    extends: AdaptiveStep
    summary: Does to a `VariableV2` what `ResourceApplyAdagrad` does to a handle's variable.
    inputs:
      - *var
      - {<<: *var, name: accum, doc: The sum of the gradient's squares so far.}
      - *rate
      - *grad
    attrs:
      - *T
      - *use_locking
      - {name: update_slots, type: bool, default: true, doc: Whether `accum` changes.}

  - <<: *optimizer
    name: ApplyRMSProp
    extends: AdaptiveStep
    summary: Does to a `VariableV2` what `ResourceApplyRMSProp` does to a handle's variable.
    inputs:
      - *var
      - {<<: *var, name: ms, doc: The running mean of the gradient's square.}
      - {<<: *var, name: mom, doc: The velocity.}
      - *rate
      - {<<: *rate, name: rho, doc: How much of `ms` is kept.}
      - {<<: *rate, name: momentum, doc: How much of the velocity is kept.}
      - {<<: *rate, name: epsilon, doc: Keeps the divisor from zero.}
      - *grad
    attrs: [*T, *use_locking]

  - {<<: *scatter, name: ScatterAdd, summary: Adds to rows of a `VariableV2`.}
  - {<<: *scatter, name: ScatterSub, summary: Subtracts from rows of a `VariableV2`.}
  - <<: *scatter
    name: ScatterUpdate
    summary: Overwrites rows of a `VariableV2`.
    attrs:
      - {name: T, type: type, doc: The variable's dtype.}
      - *Tindices
      - {<<: *use_locking, default: true}
