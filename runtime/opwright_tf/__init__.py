"""TensorFlow's file formats, and TensorFlow as an engine."""
