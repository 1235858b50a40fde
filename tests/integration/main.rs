//! Tests that need the real `devrites-lsp` program: of the protocol, the hook, terminals, pipes and
//! locks. They form one binary, so that they are linked once. Rules, edits and views are tested in
//! `tests/in_process`.

mod architecture;
mod check;
mod cli;
mod faults;
mod hook;
mod lsp;
mod pages;
mod platforms;
mod support;
