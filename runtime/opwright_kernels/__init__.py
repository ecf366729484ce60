"""The hand-written half of the bundled op set: one package of kernels and rules per group."""
