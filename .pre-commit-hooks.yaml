- id: opwright-generate
  name: generated wrappers match the definitions
  entry: opwright generate --check
  language: python
  pass_filenames: false
  always_run: true
