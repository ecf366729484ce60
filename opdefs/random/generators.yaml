group: random
shared:
  - &shape {name: shape, type: Tshape, shape: "_", doc: The shape of the result.}
  - &key {name: key, type: uint64, shape: "1", doc: Selects the stream of random bits.}
  - &counter {name: counter, type: uint64, shape: "_", doc: "Where in the stream to start: a 128-bit number as two values, the low half first."}
  - &alg {name: alg, type: int32, shape: "", doc: "The generator: 1 for Philox, or 3 to leave the choice to the runtime."}
  - &samples {name: output, type: dtype, doc: The random values.}
  - &dtype {name: dtype, type: type, allowed: [index, uint32, uint64], doc: The dtype of the result.}
  - &Tshape {name: Tshape, type: type, allowed: index, default: int32}
ops:
  - name: StatelessRandomUniformIntV2
    summary: Draws integers from a range, as a function of a key and a counter.
    description: Like `StatelessRandomUniformInt`. `StatelessRandomGetKeyCounter` makes both from a seed.
    inputs:
      - *shape
      - *key
      - *counter
      - *alg
      - {name: minval, type: dtype, shape: "", doc: The lowest value.}
      - {name: maxval, type: dtype, shape: "", doc: One more than the highest value.}
    outputs: [*samples]
    attrs: [*dtype, *Tshape]

  - name: StatelessRandomUniformFullIntV2
    summary: Draws integers from the whole range of a dtype, as a function of a key and a counter.
    inputs: [*shape, *key, *counter, *alg]
    outputs: [*samples]
    attrs: [{<<: *dtype, default: uint64}, *Tshape]

  - name: StatelessMultinomial
    summary: Draws classes by their log-probabilities, as a function of a seed.
    inputs:
      - {name: logits, type: T, shape: "batch classes", doc: "Each row's log-probabilities, which need not be normalised."}
      - {name: num_samples, type: int32, shape: "", doc: How many to draw for each row.}
      - {name: seed, type: Tseed, shape: "2", doc: Two integers. Equal seeds give equal results.}
    outputs:
      - {name: output, type: output_dtype, shape: "batch _", doc: The classes.}
    attrs:
      - {name: T, type: type, allowed: real}
      - {name: Tseed, type: type, allowed: index, default: int64}
      - {name: output_dtype, type: type, allowed: index, default: int64, doc: The dtype of the result.}

  - name: RngReadAndSkip
    summary: Gives the state of a generator, and moves it past what some values would use.
    description: This is how a `tf.random.Generator` gets a key and a counter for each draw.
    inputs:
      - {name: resource, type: resource, shape: "", doc: "An int64 variable that holds the two halves of the counter, and then the key."}
      - *alg
      - {name: delta, type: uint64, shape: "", doc: How many values will be drawn.}
    outputs:
      - {name: value, type: int64, shape: "3", doc: The state before it moved.}
    stateful: true
