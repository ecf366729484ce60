group: state
shared:
  - &ref {name: ref, type: resource, shape: "", doc: Handle of the variable.}
  - &T {name: T, type: type, doc: The variable's dtype.}
  - &Tindices {name: Tindices, type: type, allowed: index, doc: Dtype of the indices.}
  - &indices {name: indices, type: Tindices, doc: "Places in the variable, with their coordinates along the last axis."}
  - &bound {name: begin, type: Index, shape: "n", doc: As for `StridedSlice`.}
  - &scatter
    inputs:
      - *ref
      - *indices
      - {name: updates, type: T, doc: One slice for each place.}
    attrs:
      - *T
      - *Tindices
      - {name: use_locking, type: bool, default: true, doc: Asks TensorFlow to hold a lock. The NumPy runtime always does.}
      - {name: bad_indices_policy, type: string, default: "", doc: As for `TensorScatterUpdate`.}
    stateful: true
ops:
  - name: ResourceStridedSliceAssign
    extends: Strided
    summary: Overwrites a strided slice of a variable, as `TensorStridedSliceUpdate` does a tensor's.
    inputs:
      - *ref
      - *bound
      - {<<: *bound, name: end}
      - {<<: *bound, name: strides}
      - {name: value, type: T, doc: What to write. It stretches to the slice's shape.}
    attrs:
      - *T
      - {<<: *Tindices, name: Index}
    stateful: true

  - name: ResourceGatherNd
    summary: Picks elements or slices of a variable, as `GatherNd` does a tensor's.
    inputs:
      - {<<: *ref, name: resource}
      - *indices
    outputs:
      - {name: output, type: dtype, doc: One slice for each place.}
    attrs:
      - {<<: *T, name: dtype}
      - *Tindices
    stateful: true

  - {<<: *scatter, name: ResourceScatterNdUpdate, summary: Overwrites elements or slices of a variable.}
  - {<<: *scatter, name: ResourceScatterNdAdd, summary: Adds to elements or slices of a variable.}
  - {<<: *scatter, name: ResourceScatterNdSub, summary: Subtracts from elements or slices of a variable.}
