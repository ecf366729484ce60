group: strings
shared:
  - &buckets {name: num_buckets, type: int, minimum: 1, doc: How many buckets there are.}
  - &hash
    inputs:
      - {name: input, type: string, shape: "*shape", doc: The strings.}
    outputs:
      - {name: output, type: int64, shape: "*shape", doc: Their buckets.}
  - &feature_types {type: "list[type]", allowed: [int64, string]}
ops:
  - <<: *hash
    name: StringToHashBucketFast
    summary: Puts each string in a bucket, by its FarmHash fingerprint.
    description: |
      The result is the same in every process. It is easy to find strings that collide.

      >>> ops.strings.string_to_hash_bucket_fast(["Hello", "TensorFlow", "2.x"], 3).numpy()
      array([0, 2, 2])
    attrs: [*buckets]

  - <<: *hash
    name: StringToHashBucketStrong
    summary: Puts each string in a bucket, by its SipHash under a key.
    attrs:
      - *buckets
      - {name: key, type: "list[int]", doc: The two halves of the key.}
    constraints:
      - check: len(key) == 2
        message: key must have two numbers.

  - name: _TensorToHashBucketFast
    summary: "`AsString` and then `StringToHashBucketFast`, as TensorFlow's optimiser fuses them."
    hidden: true
    inputs:
      - {name: input, type: T, shape: "*shape", doc: The numbers.}
    outputs:
      - {name: output, type: int64, shape: "*shape", doc: Their buckets.}
    attrs:
      - {name: T, type: type, allowed: integer}
      - *buckets

  - name: SparseCross
    summary: Combines features, by taking one value from each in every possible way.
    description: |
      Each feature is a matrix, sparse or dense, with a row of values for each example. The sparse
      features come first, and the last feature varies fastest.

      >>> features = [[["a", "b"]], np.array([[7]])]
      >>> text = {"out_type": opwright.String, "internal_type": opwright.String}
      >>> ops.strings.sparse_cross([], [], [], features, False, 0, 0, **text).output_values.numpy()
      array([b'a_X_7', b'b_X_7'], dtype=object)
    inputs:
      - {name: indices, type: int64, count: N, shape: "_ 2", doc: "The indices of each sparse feature, ordered by row."}
      - {name: values, type: sparse_types, shape: "_", doc: The values of each sparse feature.}
      - {name: shapes, type: int64, count: N, shape: "2", doc: The dense shape of each sparse feature.}
      - {name: dense_inputs, type: dense_types, shape: "batch _", doc: The dense features.}
    outputs:
      - {name: output_indices, type: int64, shape: "n 2", doc: The example and the position of each combination.}
      - {name: output_values, type: out_type, shape: "n", doc: The combinations.}
      - {name: output_shape, type: int64, shape: "2", doc: "The number of examples, and the most combinations of any."}
    attrs:
      - {name: N, type: int, minimum: 0}
      - {name: hashed_output, type: bool, doc: Whether a combination is a hash and not the values joined by `_X_`.}
      - {<<: *buckets, minimum: 0, doc: The modulus of the hashes; 0 for the largest int64.}
      - {name: hash_key, type: int, doc: The seed of the hashes.}
      - {<<: *feature_types, name: sparse_types}
      - {<<: *feature_types, name: dense_types}
      - {name: out_type, type: type, allowed: [int64, string], doc: "int64 for hashes, and otherwise string."}
      - {name: internal_type, type: type, allowed: [int64, string], doc: Has no effect.}
    constraints:
      - check: len(sparse_types) == N
        message: A sparse feature needs indices, values and a shape.
      - check: N + len(dense_types) > 0
        message: It needs a feature.
      - check: out_type == ("int64" if hashed_output else "string")
        message: out_type must be int64 with hashed_output, and string without.
