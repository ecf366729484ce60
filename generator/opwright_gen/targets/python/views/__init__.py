"""What templates need, already decided. The generated code and its docs share these views."""
