"""Parts that the kernels and rules of several groups share."""
