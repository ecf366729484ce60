group: lookup
shared:
  - &handle {name: table_handle, type: resource, shape: "", doc: The table.}
  - &key_type {name: Tin, type: type, doc: The keys' dtype.}
  - &value_type {name: Tout, type: type, doc: The values' dtype.}
  - &keys {name: keys, type: Tin, shape: "*s", doc: The keys.}
  - &values {name: values, type: Tout, shape: "*s", doc: One value for each key.}
ops:
  - name: HashTableV2
    summary: Gives the handle of a table from keys to values, which is filled once.
    description: |
      Models use one to turn words into numbers, or classes into labels.

      >>> table = ops.lookup.hash_table_v2(opwright.String, np.int64)
      >>> _ = ops.lookup.lookup_table_import_v2(table, ["no", "yes"], np.array([0, 1]))
      >>> ops.lookup.lookup_table_find_v2(table, ["yes", "maybe"], np.int64(-1)).numpy()
      array([ 1, -1])
    outputs: [*handle]
    attrs:
      - {name: container, type: string, default: "", doc: A namespace for `shared_name`.}
      - name: shared_name
        type: string
        default: ""
        doc: Handles with the same name and container refer to one table.
      - name: use_node_name_sharing
        type: bool
        default: false
        doc: Has TensorFlow share a nameless table under the operation's name.
      - {<<: *key_type, name: key_dtype}
      - {<<: *value_type, name: value_dtype}
    stateful: true
    differentiable: false

  - name: LookupTableImportV2
    summary: Fills a `HashTableV2`.
    inputs: [*handle, *keys, *values]
    attrs: [*key_type, *value_type]
    stateful: true

  - name: InitializeTableV2
    summary: The older name of `LookupTableImportV2`.
    inputs:
      - *handle
      - {<<: *keys, type: Tkey}
      - {<<: *values, type: Tval}
    attrs:
      - {<<: *key_type, name: Tkey}
      - {<<: *value_type, name: Tval}
    stateful: true

  - name: LookupTableFindV2
    summary: Gives the value that a `HashTableV2` holds for each key.
    inputs:
      - *handle
      - *keys
      - {name: default_value, type: Tout, shape: "", doc: The value for a key that it lacks.}
    outputs: [*values]
    attrs: [*key_type, *value_type]
    stateful: true
    differentiable: false

  - name: LookupTableSizeV2
    summary: Counts the keys of a `HashTableV2`.
    inputs: [*handle]
    outputs:
      - {name: size, type: int64, shape: "", doc: The number of keys.}
    stateful: true
