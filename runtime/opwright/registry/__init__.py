"""Op sets, what is registered for their ops, and the few ops that the core owns."""
