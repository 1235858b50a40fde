//! From the process's arguments to a command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::arguments::{Arguments, Command};
use super::output::{self, CliError, Exit};
use super::{check, explain, resolve, status};

/// Runs the command that the arguments name. With none it calls `serve`, the language server.
pub fn run(serve: fn() -> ExitCode) -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return print_usage(&error).into(),
    };
    let result = match arguments.command {
        Some(Command::Resolve(options)) => resolve::run(&options),
        Some(Command::Status { format }) => status::run(format),
        Some(Command::Explain { code }) => explain::run(code.as_deref()),
        Some(Command::Completions { shell }) => print_completions(shell),
        None if arguments.check => check::run(&arguments.options),
        None => return serve(),
    };
    match result {
        Ok(exit) => exit.into(),
        Err(error) => error.report().into(),
    }
}

fn print_usage(error: &clap::Error) -> Exit {
    error.print().ok();
    // clap returns `--help` and `--version` as errors too.
    if !error.use_stderr() {
        return Exit::Success;
    }
    // For `resolve`, status 2 means that there is no such workspace, so bad usage has its own.
    let command = std::env::args_os().nth(1);
    if command.is_some_and(|command| command == "resolve") {
        Exit::BadRequest
    } else {
        Exit::CannotStart
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Exit, CliError> {
    // clap_complete panics if a write fails, so it writes to memory and not to a pipe.
    let mut script = Vec::new();
    let name = env!("CARGO_PKG_NAME");
    clap_complete::generate(shell, &mut Arguments::command(), name, &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}
