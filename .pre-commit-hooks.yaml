- &hook
  id: devrites-lsp
  name: devrites-lsp
  description: Check each DevRites workspace that the commit touches. Builds devrites-lsp with Rust
  entry: devrites-lsp --check --pre-commit
  language: rust
  files: (^|/)\.devrites/
  # The archive is history, and naming a file in it would have it checked.
  exclude: (^|/)\.devrites/archive/
  # Not the default, [file], which would pass over a link.
  types: []
  # pre-commit passes no deleted file, and would skip the hook for a commit that only deletes.
  always_run: true
  require_serial: true

- <<: *hook
  id: devrites-lsp-system
  description: Check each DevRites workspace that the commit touches. Uses the devrites-lsp on PATH
  language: system
