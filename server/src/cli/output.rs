//! Printing, and exit statuses.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use rayon::prelude::*;

use crate::disk::process::with_stand_in;
use crate::disk::{DiscoveryError, WriteError};
use crate::model::artifact::QUESTIONS;
use crate::resolve::ResolveError;
use crate::text::escape_controls;

const ITEMS_PER_BATCH: usize = 1024;

/// The exit statuses. They are public: none ever changes its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// `--check` found an error, or `resolve` could not read, lock or write.
    Failure = 1,
    /// No root, workspace or file; or bad usage outside `resolve`.
    CannotStart = 2,
    NoSuchQuestion = 3,
    NotOpen = 4,
    BadRequest = 5,
    Drift = 6,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command ended early.
#[derive(Debug)]
pub struct CliError {
    pub exit: Exit,
    pub message: String,
    /// Lines to print below the message.
    pub details: Vec<String>,
    /// Whether the user wants out, so that the picker must not go on to another question.
    pub is_interruption: bool,
}

impl CliError {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self {
            exit,
            message: message.to_string(),
            details: Vec::new(),
            is_interruption: false,
        }
    }

    /// Prints the message to stderr, and returns the exit status.
    pub fn report(self) -> Exit {
        note(&format!("error: {}", escape_controls(&self.message)));
        for line in &self.details {
            note(&format!("  {}", escape_controls(line)));
        }
        self.exit
    }
}

impl From<DiscoveryError> for CliError {
    fn from(error: DiscoveryError) -> Self {
        Self::new(Exit::CannotStart, error)
    }
}

/// Writes to stdout. A closed pipe, as in `| head`, is not an error.
pub fn print(text: &str) -> Result<(), CliError> {
    print_to_reader(text).map(drop)
}

/// Prints the text of each of the `items`. It is made on all cores, and a batch at a time, so that
/// the whole is never held.
pub fn print_each<T: Sync>(
    items: &[T],
    to_text: impl Fn(&T) -> String + Sync,
) -> Result<(), CliError> {
    for batch in items.chunks(ITEMS_PER_BATCH) {
        print(&batch.par_iter().map(&to_text).collect::<String>())?;
    }
    Ok(())
}

/// [`print`], for a command that would go on for ever. False once the pipe is closed.
pub fn print_to_reader(text: &str) -> Result<bool, CliError> {
    match write_stdout(text) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => {
            let message = format!("cannot write the output: {error}");
            Err(CliError::new(Exit::CannotStart, message))
        }
    }
}

fn write_stdout(text: &str) -> std::io::Result<()> {
    if with_stand_in(|it| it.output += text).is_some() {
        return Ok(());
    }
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Writes a line to stderr.
pub fn note(line: &str) {
    if with_stand_in(|it| it.errors += &format!("{line}\n")).is_none() {
        writeln!(std::io::stderr(), "{line}").ok();
    }
}

/// Writes clap's help or its complaint, each to the stream that it belongs on.
pub fn print_usage(usage: &clap::Error) {
    let kept = with_stand_in(|it| match usage.use_stderr() {
        true => it.errors += &usage.to_string(),
        false => it.output += &usage.to_string(),
    });
    if kept.is_none() {
        usage.print().ok();
    }
}

/// Whether stdout shows colour: it is a terminal, and no variable such as `NO_COLOR` forbids it.
pub fn has_colour() -> bool {
    let stream = anstream::AutoStream::auto(std::io::stdout());
    with_stand_in(|_| false).unwrap_or(stream.current_choice() != anstream::ColorChoice::Never)
}

/// `value` as indented JSON, with a last newline.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

impl From<ResolveError> for CliError {
    fn from(error: ResolveError) -> Self {
        let exit = match error {
            ResolveError::MergeConflict { .. }
            | ResolveError::MergedQuestions { .. }
            | ResolveError::NotAStatus { .. }
            | ResolveError::Reworded { .. }
            | ResolveError::RewordedRecord { .. }
            | ResolveError::WithdrawnOption { .. }
            | ResolveError::TwoTypedAnswers(_)
            | ResolveError::UnclearEnd { .. }
            | ResolveError::TooLarge(_)
            | ResolveError::Unreadable { .. }
            | ResolveError::ChangesOthers { .. }
            | ResolveError::SurplusCells { .. }
            | ResolveError::WouldLoseText { .. } => Exit::Failure,
            ResolveError::UnknownQuestion { .. }
            | ResolveError::UnknownRecord { .. }
            | ResolveError::InvalidSchema { .. } => Exit::NoSuchQuestion,
            ResolveError::Closed { .. }
            | ResolveError::NothingToSupersede(_)
            | ResolveError::Superseded { .. }
            | ResolveError::DuplicatedId { .. }
            | ResolveError::InvalidStatus { .. } => Exit::NotOpen,
            ResolveError::BlankAnswer
            | ResolveError::Placeholder(_)
            | ResolveError::NulInText
            | ResolveError::LineWithMeaning { .. }
            | ResolveError::NoColon
            | ResolveError::NothingLost(_)
            | ResolveError::StillOpen(_)
            | ResolveError::NotPaused(_) => Exit::BadRequest,
            ResolveError::Drift { .. } => Exit::Drift,
        };
        Self::new(exit, error)
    }
}

impl From<WriteError> for CliError {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Refused(refusal) => refusal.into(),
            WriteError::NoWorkspace(_) | WriteError::Absent(_) => {
                Self::new(Exit::CannotStart, error)
            }
            WriteError::Empty(ref path) if path.ends_with(QUESTIONS) => {
                Self::new(Exit::NoSuchQuestion, error)
            }
            _ => Self::new(Exit::Failure, error),
        }
    }
}
