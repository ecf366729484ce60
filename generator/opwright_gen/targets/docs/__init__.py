"""The API reference: a static site or Markdown pages, from the same views as the code."""
