//! The command line: arguments in, text and an exit status out.

mod arguments;
mod check;
mod explain;
mod output;
mod report;
mod resolve;
mod status;
mod workspace_choice;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use output::{CliError, Exit};

/// Does what the process's arguments say. `serve` is the language server, which runs when they ask for nothing else.
pub fn run(serve: fn() -> ExitCode) -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return explain_usage(&error).into(),
    };
    let outcome = match arguments.command {
        Some(Command::Resolve(options)) => resolve::run(&options),
        Some(Command::Status { format }) => status::run(format),
        Some(Command::Explain { code }) => explain::run(code.as_deref()),
        Some(Command::Completions { shell }) => completions(shell),
        None if arguments.check => check::run(&arguments.options),
        None => return serve(),
    };
    outcome.unwrap_or_else(CliError::report).into()
}

fn explain_usage(error: &clap::Error) -> Exit {
    error.print().ok();
    match (error.use_stderr(), std::env::args_os().nth(1)) {
        (false, _) => Exit::Success,
        (true, Some(command)) if command == "resolve" => Exit::BadRequest,
        (true, _) => Exit::CannotStart,
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit, CliError> {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Arguments::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}
