"""What users build: operands, operations, scopes, graphs, eager steps and traced functions."""
