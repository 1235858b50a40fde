"""Measures devrites-lsp beside other Markdown tools. `bench/run` starts it."""
