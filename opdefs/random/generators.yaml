group: random
ops:
  - name: StatelessRandomUniformIntV2
    extends: Keyed
    summary: Draws integers from a range, as a function of a key and a counter.
    description: Like `StatelessRandomUniformInt`. `StatelessRandomGetKeyCounter` makes both from a seed.
    inputs:
      - {name: minval, type: dtype, shape: "", doc: The lowest value.}
      - {name: maxval, type: dtype, shape: "", doc: One more than the highest value.}
    attrs: [{name: dtype, allowed: [index, uint32, uint64], default: null}]

  - name: StatelessRandomUniformFullIntV2
    extends: Keyed
    summary: Draws integers from the whole range of a dtype, as a function of a key and a counter.
    attrs: [{name: dtype, allowed: [index, uint32, uint64], default: uint64}]

  - name: StatelessMultinomial
    extends: Categorical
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
      - {name: alg, type: int32, shape: "", doc: "The generator: 1 for Philox, or 3 to leave the choice to the runtime."}
      - {name: delta, type: uint64, shape: "", doc: How many values will be drawn.}
    outputs:
      - {name: value, type: int64, shape: "3", doc: The state before it moved.}
    stateful: true
