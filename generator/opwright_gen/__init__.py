"""The generator: definitions -> checked model -> names -> views -> files."""
