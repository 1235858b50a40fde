//! Tests of the real `devrites-lsp` program. They form one binary, so that they are linked once.

mod check;
mod support;
