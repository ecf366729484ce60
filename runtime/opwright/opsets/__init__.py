"""Op sets, the decorators that attach kernels and rules to them, and the ops that the core owns."""
