"""What changed between two versions of an op set, and whom it breaks."""
