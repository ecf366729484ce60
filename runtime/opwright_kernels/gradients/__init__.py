"""Gradient rules, one package per group. Each is imported when one of its rules is needed."""
