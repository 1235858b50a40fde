- id: devrites-lsp
  name: devrites-lsp
  description: Check the staged files under .devrites/
  entry: devrites-lsp --check
  language: rust
  files: (^|/)\.devrites/
  # The archive is history, and naming a file in it would have it checked.
  exclude: (^|/)\.devrites/archive/
  # Not the default, [file], which would pass over a link.
  types: []
  require_serial: true
