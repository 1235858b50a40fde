//! A language server and checker for the Markdown files under `.devrites/`.
//!
//! The product is the `devrites-lsp` program. This library is its body, and offers nothing but
//! [`run`]. `docs/architecture.md` explains the modules.

mod cli;
mod disk;
mod hook;
mod ide;
#[cfg(feature = "test-seams")]
#[doc(hidden)]
pub mod in_process;
mod init;
#[cfg(feature = "test-seams")]
#[doc(hidden)]
pub mod invariants;
mod lsp;
mod markdown;
mod model;
mod project;
mod resolve;
mod rules;
mod text;
mod views;
mod workspace;

use std::process::ExitCode;

/// Does what the process's arguments say, and returns its exit status.
pub fn run() -> ExitCode {
    // With a handler, a write past the file size limit is an error to report, and does not kill the
    // process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    cli::run(lsp::serve)
}
