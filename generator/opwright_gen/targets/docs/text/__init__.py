"""An author's Markdown, parsed once and written so that it can only ever be text."""
