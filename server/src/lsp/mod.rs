//! The language server. Protocol types stay in this module.
//!
//! Handlers only record what changed. The loader reads the disk, the publisher checks and pushes diagnostics, and
//! the board tells clients where the workspaces stand.

mod board;
mod buffer;
mod commands;
mod convert;
mod framing;
mod guard;
mod loader;
mod mirror;
mod order;
mod pauses;
mod profile;
mod publisher;
mod queue;
mod requests;
mod server;
mod session;
mod store;
mod typing;
mod uri;
mod view;
mod watching;

use std::process::ExitCode;

use tower_lsp::LspService;

use server::Server;

/// Serves one client on stdin and stdout, until it says `exit` or goes away.
pub fn serve() -> ExitCode {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .log_internal_errors(false)
        .init();
    let runtime = match tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
    {
        Ok(runtime) => runtime,
        Err(error) => {
            tracing::error!("cannot start: {error}");
            return ExitCode::FAILURE;
        }
    };
    let service = LspService::build(Server::new)
        .custom_method(board::STATUS_REQUEST, Server::status)
        .custom_method("devrites/prepareSave", Server::prepare_save);
    #[cfg(feature = "test-seams")]
    let service = service.custom_method("devrites/test/panic", Server::panic);
    let (service, socket) = service.finish();
    let exit = runtime.block_on(guard::drive(service, socket));
    // A write that is under way may finish.
    runtime.shutdown_timeout(framing::GRACE / 2);
    exit
}
