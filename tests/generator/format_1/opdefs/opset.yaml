package: old_ops
out: ..
