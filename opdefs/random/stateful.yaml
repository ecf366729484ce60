group: random
shared:
  - &shape {name: shape, type: T, shape: "_", doc: The shape of the result.}
  - &seed
    name: seed
    type: int
    default: 0
    doc: With `seed2`, fixes the stream of values. If both are 0, each session picks its own.
  - &seed2 {name: seed2, type: int, default: 0, doc: The second half of the seed.}
  - &sampler
    inputs: [*shape]
    outputs:
      - {name: output, type: dtype, doc: The random values.}
    attrs:
      - *seed
      - *seed2
      - {name: dtype, type: type, allowed: float, doc: The dtype of the result.}
      - {name: T, type: type, allowed: index}
    stateful: true
    differentiable: false
bases:
  Categorical:
    constraints:
      - check: classes > 0
        message: logits has no classes to draw from.
ops:
  - <<: *sampler
    name: RandomUniform
    summary: Draws new values evenly from $[0, 1)$ each time that it runs.
    description: |
      Each operation has its own stream, which starts again in a new session. In eager mode, the
      calls that have the same op, dtype and seeds continue one stream.

      >>> first = ops.random.random_uniform([3], np.float32, seed=7).numpy()
      >>> second = ops.random.random_uniform([3], np.float32, seed=7).numpy()
      >>> np.array_equal(first, second)
      False
  - <<: *sampler
    name: RandomStandardNormal
    summary: Draws new values from the standard normal distribution each time that it runs.
  - <<: *sampler
    name: TruncatedNormal
    summary: Draws new standard normal values that lie between -2 and 2 each time that it runs.

  - name: RandomUniformInt
    summary: Draws new integers from a range each time that it runs.
    description: |
      >>> np.unique(ops.random.random_uniform_int([100], 1, 7, seed=1).numpy())
      array([1, 2, 3, 4, 5, 6], dtype=int32)
    inputs:
      - *shape
      - {name: minval, type: Tout, shape: "", doc: The lowest value.}
      - {name: maxval, type: Tout, shape: "", doc: One more than the highest value.}
    outputs:
      - {name: output, type: Tout, doc: The random values.}
    attrs:
      - *seed
      - *seed2
      - {name: Tout, type: type, allowed: index}
      - {name: T, type: type, allowed: index}
    stateful: true

  - name: RandomShuffle
    summary: Puts a tensor's rows in a new random order each time that it runs.
    description: |
      It has no gradient. To differentiate through a shuffle, shuffle indices and gather with them.

      >>> sorted(ops.random.random_shuffle([1, 2, 3, 4], seed=1).numpy().tolist())
      [1, 2, 3, 4]
    inputs:
      - {name: value, type: T, shape: "*s", doc: The tensor to shuffle along its first axis.}
    outputs:
      - {name: output, type: T, shape: "*s", doc: The same rows in another order.}
    attrs: [*seed, *seed2, {name: T, type: type}]
    stateful: true
    differentiable: false

  - name: Multinomial
    extends: Categorical
    summary: Draws classes at random, with probabilities given by logits.
    description: |
      >>> ops.random.multinomial([[-np.inf, 0.0, -np.inf]], 4).numpy()
      array([[1, 1, 1, 1]])
    inputs:
      - name: logits
        type: T
        shape: "batch classes"
        doc: Log-probabilities, up to a constant for each row. One that is not finite is never drawn.
      - {name: num_samples, type: int32, shape: "", doc: How many draws to make for each row.}
    outputs:
      - {name: output, type: output_dtype, shape: "batch _", doc: The classes that were drawn.}
    attrs:
      - *seed
      - *seed2
      - {name: T, type: type, allowed: real}
      - {name: output_dtype, type: type, allowed: index, default: int64, doc: Dtype of the result.}
    stateful: true
