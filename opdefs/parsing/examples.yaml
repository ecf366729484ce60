group: parsing
shared:
  - &serialized {name: serialized, type: string, shape: "_", doc: "The `Example` messages, in binary form."}
  - &names {name: names, type: string, doc: Has no effect.}
  - &defaults
    name: dense_defaults
    type: Tdense
    doc: >-
      For each dense feature, its value where it is missing, or an empty tensor if it is required.
      For one of varying length, the number to pad with.
  - &indices {name: sparse_indices, type: int64, shape: "_ _", doc: The example and the position of each sparse value.}
  - &values {name: sparse_values, type: sparse_types, shape: "_", doc: The values of each sparse feature.}
  - &shapes {name: sparse_shapes, type: int64, shape: "_", doc: "The number of examples, and the most values of any."}
  - &dense {name: dense_values, type: Tdense, doc: The values of each dense feature.}
  - &types {name: sparse_types, type: "list[type]", allowed: [float32, int64, string], doc: The dtype of each sparse feature.}
  - &Tdense {<<: *types, name: Tdense, doc: The dtype of each dense feature.}
  - &dense_shapes {name: dense_shapes, type: "list[shape]", doc: "The shape of each dense feature in one example. The first size may be unknown, for one of varying length."}
ops:
  - name: ParseExampleV2
    summary: Reads features out of `tf.train.Example` messages.
    description: Models that an Estimator exported take their input in this form.
    inputs:
      - {<<: *serialized, shape: "...", doc: "One `Example` message in binary form, or a vector of them."}
      - *names
      - {name: sparse_keys, type: string, shape: "_", doc: The features to give as sparse tensors.}
      - {name: dense_keys, type: string, shape: "_", doc: The features to give as dense tensors.}
      - {name: ragged_keys, type: string, shape: "_", doc: The features to give as ragged tensors.}
      - *defaults
    outputs:
      - {<<: *indices, count: num_sparse}
      - *values
      - {<<: *shapes, count: num_sparse}
      - *dense
      - {name: ragged_values, type: ragged_value_types, shape: "_", doc: The values of each ragged feature.}
      - {name: ragged_row_splits, type: ragged_split_types, shape: "_", doc: "Where each example's values start, and where the last end."}
    attrs:
      - *Tdense
      - {name: num_sparse, type: int, minimum: 0, doc: The number of sparse features.}
      - *types
      - {<<: *types, name: ragged_value_types, doc: The dtype of each ragged feature.}
      - {name: ragged_split_types, type: "list[type]", allowed: index, doc: The dtype of each one's splits.}
      - *dense_shapes
    differentiable: false
    constraints:
      - check: rank(serialized) <= 1
        message: serialized must be a scalar or a vector.
      - check: shape(sparse_keys)[0] == num_sparse == len(sparse_types)
        message: The keys and the attrs disagree on the number of sparse features.
      - check: shape(dense_keys)[0] == len(Tdense) == len(dense_shapes)
        message: The keys and the attrs disagree on the number of dense features.
      - check: shape(ragged_keys)[0] == len(ragged_value_types) == len(ragged_split_types)
        message: The keys and the attrs disagree on the number of ragged features.

  - name: ParseExample
    summary: The older form of `ParseExampleV2`, without ragged features.
    inputs:
      - *serialized
      - *names
      - {name: sparse_keys, type: string, count: Nsparse, shape: "", doc: The features to give as sparse tensors.}
      - {name: dense_keys, type: string, count: Ndense, shape: "", doc: The features to give as dense tensors.}
      - *defaults
    outputs:
      - {<<: *indices, count: Nsparse}
      - *values
      - {<<: *shapes, count: Nsparse}
      - *dense
    attrs:
      - {name: Nsparse, type: int, minimum: 0}
      - {name: Ndense, type: int, minimum: 0}
      - *types
      - *Tdense
      - *dense_shapes
    differentiable: false
    constraints:
      - check: Nsparse == len(sparse_types)
        message: The keys and the attrs disagree on the number of sparse features.
      - check: Ndense == len(Tdense) == len(dense_shapes)
        message: The keys and the attrs disagree on the number of dense features.
