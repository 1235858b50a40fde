//! The language server. Protocol types stay in this module.
//!
//! One value, the `State`, owns all that the server knows. Things that happen reach it as events,
//! and what it wants done comes out as effects. This is the way of one keystroke:
//!
//! 1. `transport` reads the `didChange` and calls `server`, which turns it into an event.
//! 2. `State::apply` edits the file's rope, and notes that its workspace must be checked.
//! 3. Once no more input is waiting, `driver` calls `State::flush`. That compares the buffer with
//!    the disk's text, lays it over the files in a `Snapshot`, and runs the rules on that workspace.
//! 4. The diagnostics that differ from those on screen come back as effects, which `driver` sends.
//!
//! Nothing on that way touches the disk, unless the edit names a new parent or project file. The
//! watcher has a thread of its own (`watch_thread`), and one more makes a `summary` of each
//! workspace that changes. Both get owned values, and answer with an event. A request goes to one of
//! the `handlers`, which see only a snapshot.

mod capabilities;
mod converter;
mod driver;
mod ext;
mod ext_plan;
mod from_proto;
mod handlers;
mod resolve_command;
mod review_commands;
mod scope;
mod server;
mod snapshot;
mod state;
mod summary;
mod to_proto;
mod transport;
mod uri_style;
mod watch_thread;

use std::process::ExitCode;

use tower_lsp::LspService;
use tracing::Level;

use server::Server;

/// Serves one client on stdin and stdout, until it says `exit` or goes away.
pub fn serve() -> ExitCode {
    start_log();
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
    let exit = runtime.block_on(async {
        let service = LspService::build(Server::new)
            .custom_method(ext::STATUS, Server::status)
            .custom_method(ext::REVIEW, Server::review)
            .custom_method(ext::ANSWERS, Server::answers)
            .custom_method(ext_plan::PLAN, Server::plan)
            .custom_method(ext_plan::PLAN_TEXT, Server::plan_text)
            .custom_method(ext::QUESTION, Server::question);
        #[cfg(feature = "test-seams")]
        let service = service.custom_method("devrites/test/panic", Server::panic);
        let (service, socket) = service.finish();
        transport::run(service, socket).await
    });
    // A write that is under way may finish.
    runtime.shutdown_timeout(transport::GRACE_PERIOD / 2);
    exit
}

/// Logs to stderr. `DEVRITES_LOG=debug` gives a line for each event and each effect.
fn start_log() {
    let level = std::env::var("DEVRITES_LOG")
        .ok()
        .and_then(|name| name.trim().parse().ok());
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level.unwrap_or(Level::WARN))
        .with_target(false)
        .log_internal_errors(false)
        .init();
}
