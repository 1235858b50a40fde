//! From the process's arguments to a command.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use super::arguments::{Arguments, Command};
use super::output::{self, CliError, Exit};
use super::{check, completions, hook, inbox, log, resolve, show, status, worktrees};
use crate::disk;
use crate::disk::process;

const SERVER_NOTICE: &str = "\
devrites-lsp is waiting for an editor to speak the Language Server Protocol on standard input.
To use it yourself, press Ctrl-C, and try `devrites-lsp inbox` or `devrites-lsp --help`.";

/// Runs the command that the arguments name. With none it calls `serve`, the language server.
pub fn run(serve: fn() -> ExitCode) -> ExitCode {
    if completions::answer_shell(Arguments::command) {
        return ExitCode::SUCCESS;
    }
    let words = process::arguments();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => return print_usage(&error, &words).into(),
    };
    for folder in &arguments.directories {
        if let Err(error) = disk::change_directory(folder) {
            return CliError::from(error).report().into();
        }
    }
    let has_moved = !arguments.directories.is_empty();
    let result = match arguments.command {
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Inbox { format }) => inbox::run(format),
        Some(Command::Show(options)) => show::run(&options),
        Some(Command::Resolve(options)) => resolve::run(&options, has_moved),
        Some(Command::Wait(options)) => inbox::wait(&options),
        Some(Command::Log(options)) => log::run(&options),
        Some(Command::Status { format }) => status::run(format),
        Some(Command::Explain { code }) => check::explain(code.as_deref()),
        Some(Command::Hook(options)) => hook::run(&options),
        Some(Command::Completions { shell }) => completions::print_script(shell),
        Some(Command::Worktrees) => worktrees::run(),
        None => {
            if process::is_terminal(std::io::stdin()) {
                output::note(SERVER_NOTICE);
            }
            return serve();
        }
    };
    match result {
        Ok(exit) => exit.into(),
        Err(error) => error.report().into(),
    }
}

/// Where the command's name stands: after the program's own, and after each `-C DIR`.
fn command_position(words: &[OsString]) -> usize {
    let mut position = 1;
    while let Some(word) = words.get(position) {
        match word.as_encoded_bytes() {
            b"-C" => position += 2,
            [b'-', b'C', ..] => position += 1,
            _ => break,
        }
    }
    position
}

fn print_usage(error: &clap::Error, words: &[OsString]) -> Exit {
    output::print_usage(error);
    // clap returns `--help` and `--version` as errors too.
    if !error.use_stderr() {
        return Exit::Success;
    }
    // For `resolve`, status 2 means that there is no such workspace, so bad usage has its own.
    let command = words.get(command_position(words));
    if command.is_some_and(|command| command == "resolve") {
        if error.kind() == ErrorKind::UnknownArgument {
            output::note("If that is a word of your answer, put quotes around the whole answer.");
        }
        Exit::BadRequest
    } else {
        Exit::CannotStart
    }
}
