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
    attrs: &table_attrs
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

  - name: MutableHashTableV2
    summary: Gives the handle of a table from keys to values, which starts empty and may change.
    description: |
      >>> table = ops.lookup.mutable_hash_table_v2(opwright.String, np.int32)
      >>> _ = ops.lookup.lookup_table_insert_v2(table, ["a", "b", "a"], [1, 2, 3])
      >>> ops.lookup.lookup_table_find_v2(table, ["a", "c"], 0).numpy()
      array([3, 0], dtype=int32)
    outputs: [*handle]
    attrs: *table_attrs
    stateful: true
    differentiable: false

  - name: LookupTableInsertV2
    summary: Adds entries to a `MutableHashTableV2`. The last value for a key replaces any other.
    inputs: [*handle, *keys, *values]
    attrs: [*key_type, *value_type]
    stateful: true

  - name: LookupTableRemoveV2
    summary: Removes those of some keys that a `MutableHashTableV2` has.
    inputs: [*handle, *keys]
    attrs: [*key_type]
    stateful: true

  - name: LookupTableExportV2
    summary: Gives all the entries of a table, in no particular order.
    inputs: [*handle]
    outputs:
      - {<<: *keys, type: Tkeys, shape: "n"}
      - {<<: *values, type: Tvalues, shape: "n"}
    attrs:
      - {<<: *key_type, name: Tkeys}
      - {<<: *value_type, name: Tvalues}
    stateful: true
    differentiable: false

  - name: InitializeTableFromTextFileV2
    summary: Fills a `HashTableV2` with an entry for each line of one of a SavedModel's assets.
    description: |
      It opens no file. It looks `filename` up in the `HashTableV2` whose `shared_name` is
      `opwright_assets`, where `opwright_tf.load_saved_model` puts the contents of the assets.
    inputs:
      - *handle
      - {name: filename, type: string, shape: "", doc: The asset.}
    attrs:
      - &column
        name: key_index
        type: int
        minimum: -2
        doc: The column that holds the keys; -1 for the line's number, and -2 for the whole line.
      - {<<: *column, name: value_index, doc: The same for the values.}
      - {name: vocab_size, type: int, default: -1, minimum: -1, doc: How many lines to read; -1 for all.}
      - {name: delimiter, type: string, default: "\t", doc: What separates the columns.}
      - {name: offset, type: int, default: 0, doc: The number of the first line.}
    stateful: true

  - name: LookupTableImportV2
    summary: Fills a `HashTableV2`, or replaces all that a `MutableHashTableV2` holds.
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
    summary: Gives the value that a table holds for each key.
    inputs:
      - *handle
      - *keys
      - {name: default_value, type: Tout, doc: "The value for a key that it lacks: a scalar, or one for each key."}
    outputs: [*values]
    attrs: [*key_type, *value_type]
    stateful: true
    differentiable: false
    constraints:
      - check: rank(default_value) == 0 or shape(default_value) == shape(keys)
        message: default_value must be a scalar or of the shape of keys.

  - name: LookupTableSizeV2
    summary: Counts the keys of a table.
    inputs: [*handle]
    outputs:
      - {name: size, type: int64, shape: "", doc: The number of keys.}
    stateful: true
