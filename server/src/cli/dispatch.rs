//! From the process's arguments to a command.

use std::process::ExitCode;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::arguments::{Arguments, Command, InboxFormat};
use super::output::{self, CliError, Exit};
use super::words::Words;
use super::{
    check, completions, hook, inbox, init, log, plan, resolve, review, show, status, watch,
    worktrees,
};
use crate::disk;
use crate::disk::process;

const SERVER_NOTICE: &str = "\
devrites-lsp is waiting for an editor to speak the Language Server Protocol on standard input.
To use it yourself, press Ctrl-C, and try `devrites-lsp inbox` or `devrites-lsp --help`.";

/// Runs the command that the arguments name. With none, and no terminal, it calls `serve`, the
/// language server.
pub fn run(serve: fn() -> ExitCode) -> ExitCode {
    if completions::answer_shell(Arguments::command) {
        return ExitCode::SUCCESS;
    }
    let words = Words::of_process();
    let is_at_terminal = || process::is_terminal(std::io::stdin());
    // Programs start us in these ways: a host around every call of its agent, and an editor. To
    // build the grammar would take as long as the hook's own work.
    if words.is_only(&["hook"]) {
        hook::serve_event(false);
        return ExitCode::SUCCESS;
    }
    if (words.is_only(&[]) || words.is_only(&["--stdio"])) && !is_at_terminal() {
        return serve();
    }
    let arguments = match words.parse::<Arguments>() {
        Ok(arguments) => arguments,
        Err(error) => return print_usage(&error, &words).into(),
    };
    for folder in &arguments.directories {
        if let Err(error) = disk::change_directory(folder) {
            return CliError::from(error).report().into();
        }
    }
    let result = match arguments.command {
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Inbox { format }) => inbox::run(format),
        Some(Command::Show(options)) => show::run(&options),
        Some(Command::Resolve(options)) => resolve::run(&options),
        Some(Command::Review(options)) => review::run(&options),
        Some(Command::Wait(options)) => watch::wait(&options),
        Some(Command::Watch(options)) => watch::watch(&options),
        Some(Command::Log(options)) => log::run(&options),
        Some(Command::Status { slug, format }) => status::run(slug.as_deref(), format),
        Some(Command::Plan(options)) => plan::plan(&options),
        Some(Command::Trace(options)) => plan::trace(&options),
        Some(Command::Explain { code }) => check::explain(code.as_deref()),
        Some(Command::Init(options)) => init::run(&options),
        Some(Command::Hook(options)) => hook::run(&options),
        Some(Command::Completions { shell }) => completions::print_script(shell),
        Some(Command::Worktrees) => worktrees::run(),
        None if !arguments.stdio && is_at_terminal() => run_bare(),
        None => {
            if is_at_terminal() {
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

/// Whoever types the name alone outside a project most likely wants to know what it is.
fn run_bare() -> Result<Exit, CliError> {
    inbox::run(InboxFormat::Text).map_err(|mut error| {
        let hint = "`devrites-lsp --help` lists the commands.";
        error.details.push(hint.into());
        error
    })
}

fn print_usage(error: &clap::Error, words: &Words) -> Exit {
    output::print_usage(error);
    // clap returns `--help` and `--version` as errors too.
    if !error.use_stderr() {
        return Exit::Success;
    }
    // For `resolve`, status 2 means that there is no such workspace, so bad usage has its own.
    if words.command() == Some("resolve") {
        if error.kind() == ErrorKind::UnknownArgument {
            output::note("If that is a word of your answer, put quotes around the whole answer.");
        }
        Exit::BadRequest
    } else {
        Exit::CannotStart
    }
}
