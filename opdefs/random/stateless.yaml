group: random
shared:
  - &shape {name: shape, type: T, shape: "_", doc: The shape of the result.}
  - &seed {name: seed, type: Tseed, shape: "2", doc: Two integers. Equal seeds give equal results.}
  - &samples {name: output, type: dtype, doc: The random values.}
  - &dtype {name: dtype, type: type, allowed: float, default: float32, doc: The dtype of the result.}
  - &Tseed {name: Tseed, type: type, allowed: index, default: int64}
  - &seeded
    differentiable: false
    inputs: [*shape, *seed]
    outputs: [*samples]
    attrs: [*dtype, {name: T, type: type, allowed: index, default: int32}, *Tseed]
bases:
  Keyed:
    inputs:
      - {<<: *shape, type: Tshape}
      - {name: key, type: uint64, shape: "1", doc: Selects the stream of random bits.}
      - {name: counter, type: uint64, shape: "_", doc: "Where in the stream to start: a 128-bit number as two values, the low half first."}
      - {name: alg, type: int32, shape: "", doc: "The generator: 1 for Philox, or 3 to leave the choice to the runtime."}
    outputs: [*samples]
    attrs: [*dtype, {name: Tshape, type: type, allowed: index, default: int32}]
    constraints:
      - check: shape(counter)[0] >= 2
        message: counter is too short, as Philox needs two values.
ops:
  - <<: *seeded
    name: StatelessRandomUniform
    summary: Draws values evenly from $[0, 1)$, as a function of a seed.
    description: |
      The bits come from the Philox 4x32-10 generator, and are the same on every machine. They are
      not fit for cryptography.

      >>> first = ops.random.stateless_random_uniform([3], [1, 2]).numpy()
      >>> again = ops.random.stateless_random_uniform([3], [1, 2]).numpy()
      >>> np.array_equal(first, again)
      True
  - <<: *seeded
    name: StatelessRandomNormal
    summary: Draws values from the standard normal distribution, as a function of a seed.
    description: |
      >>> values = ops.random.stateless_random_normal([10000], [1, 2]).numpy()
      >>> round(float(values.std()), 1)
      1.0
  - <<: *seeded
    name: StatelessTruncatedNormal
    summary: Draws standard normal values that lie between -2 and 2, as a function of a seed.
    description: |
      Values outside that range are drawn again.

      >>> values = ops.random.stateless_truncated_normal([10000], [1, 2]).numpy()
      >>> round(float(abs(values).max()), 1)
      2.0

  - name: StatelessRandomUniformInt
    summary: Draws integers from a range, as a function of a seed.
    description: |
      Random bits are taken modulo the size of the range. That favours low values slightly, unless
      the size is a power of two or far smaller than the dtype's own range.

      >>> dice = ops.random.stateless_random_uniform_int([100], [1, 2], 1, 7).numpy()
      >>> np.unique(dice)
      array([1, 2, 3, 4, 5, 6], dtype=int32)
    inputs:
      - *shape
      - *seed
      - {name: minval, type: dtype, shape: "", doc: The lowest value.}
      - {name: maxval, type: dtype, shape: "", doc: One more than the highest value.}
    outputs: [*samples]
    attrs:
      - {name: dtype, type: type, allowed: index}
      - {name: T, type: type, allowed: index}
      - *Tseed

  - name: StatelessRandomGetKeyCounter
    summary: Scrambles a seed into a key and a counter.
    description: |
      With them, `StatelessRandomUniformV2` draws what `StatelessRandomUniform` draws with the seed.

      >>> key, counter = ops.random.stateless_random_get_key_counter([1, 2])
      >>> keyed = ops.random.stateless_random_uniform_v2([3], key, counter, 1)
      >>> np.array_equal(keyed, ops.random.stateless_random_uniform([3], [1, 2]))
      True
    inputs: [*seed]
    outputs:
      - {name: key, type: uint64, shape: "1", doc: Selects a stream of random bits.}
      - {name: counter, type: uint64, shape: "2", doc: A place in that stream.}
    attrs: [*Tseed]

  - name: StatelessRandomUniformV2
    extends: Keyed
    differentiable: false
    summary: Draws values evenly from $[0, 1)$, as a function of a key and a counter.
    description: Like `StatelessRandomUniform`. `StatelessRandomGetKeyCounter` makes both from a seed.
  - name: StatelessRandomNormalV2
    extends: Keyed
    differentiable: false
    summary: Draws standard normal values, as a function of a key and a counter.
    description: Like `StatelessRandomNormal`. `StatelessRandomGetKeyCounter` makes both from a seed.
  - name: StatelessTruncatedNormalV2
    extends: Keyed
    differentiable: false
    summary: Draws standard normal values between -2 and 2, as a function of a key and a counter.
    description: Like `StatelessTruncatedNormal`. `StatelessRandomGetKeyCounter` makes both from a seed.
