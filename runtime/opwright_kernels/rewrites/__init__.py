"""What a session's optimiser may do with the bundled ops: one module for each group."""
