//! Tests of the real `devrites-lsp` program. They form one binary, so that they are linked once.

mod architecture;
mod check;
mod cli;
mod faults;
mod hook;
mod lsp;
mod platforms;
mod realistic;
mod resolve;
mod rules;
mod support;
