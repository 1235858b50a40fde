//! `resolve`.

use std::path::Path;

use super::arguments::ResolveOptions;
use super::output::{self, CliError, Exit};
use super::workspace_choice::choose_workspace;
use crate::disk::{self, Deadline, Transaction, WriteError};
use crate::model::BatchLine;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::Status;
use crate::project::ResolveOutcome;
use crate::resolve::{Request, ResolveError, Texts};
use crate::text::{excerpt, strip_bom};

pub fn run(options: &ResolveOptions) -> Result<Exit, CliError> {
    if let Some(file) = &options.batch {
        return run_batch(file, options);
    }
    let id = options.id.as_deref().unwrap_or_default();
    let request = if options.clear_pause {
        Request::clear_pause(id)
    } else {
        let status = if options.drop {
            Status::Dropped
        } else {
            Status::Answered
        };
        Request::close(id, status, &answer_text(options)?)?
    };
    let (outcome, refusal) = commit(options, vec![request])?;
    finish(&outcome, refusal.map(CliError::from))
}

/// The text to record. Before a `--`, a lone dash means standard input, and two dashes start an
/// option.
fn answer_text(options: &ResolveOptions) -> Result<String, CliError> {
    let text = options.text.as_deref().unwrap_or_default();
    // The text is the last argument that is no option, so it follows the `--` if anything does.
    let is_literal = std::env::args_os()
        .skip_while(|argument| argument != "--")
        .count()
        > 1;
    if is_literal {
        return Ok(text.into());
    }
    if text.starts_with("--") {
        let message = format!(
            "`{}` is not an option; to record it as text, put `--` before it",
            excerpt(text)
        );
        return Err(CliError::new(Exit::BadRequest, message));
    }
    if text != "-" {
        return Ok(text.into());
    }
    match disk::read_limited(std::io::stdin().lock(), 0) {
        Ok(text) => Ok(strip_bom(&text).into()),
        Err(error) => Err(CliError::new(
            Exit::BadRequest,
            format!("standard input {error}"),
        )),
    }
}

fn run_batch(file: &Path, options: &ResolveOptions) -> Result<Exit, CliError> {
    let text = match disk::read_named(file) {
        None => {
            return Err(CliError::new(
                Exit::BadRequest,
                format!("there is no batch file {}", file.display()),
            ));
        }
        Some(Err(error)) => return Err(WriteError::Unreadable(file.into(), error).into()),
        Some(Ok(text)) => text,
    };
    let lines: Vec<BatchLine> = BatchLine::parse_all(&text).collect();
    let error_at = |index: usize, refusal: ResolveError| {
        let error = CliError::from(refusal);
        let Some(line) = lines.get(index) else {
            return error;
        };
        let earlier = if index == 0 {
            ""
        } else {
            " (the lines before it stay applied)"
        };
        CliError::new(
            error.exit,
            format!(
                "{}, line {}{earlier}: {}",
                file.display(),
                line.number,
                error.message
            ),
        )
    };

    let mut requests = Vec::new();
    let mut malformed = None;
    for line in &lines {
        match Request::from_batch(line) {
            Ok(request) => requests.push(request),
            Err(error) if requests.is_empty() => return Err(error_at(0, error)),
            Err(error) => {
                malformed = Some(error);
                break;
            }
        }
    }
    let (outcome, refusal) = commit(options, requests)?;
    if lines.is_empty() {
        output::print("The batch has no lines to apply.\n").ok();
    }
    finish(
        &outcome,
        refusal
            .or(malformed)
            .map(|refusal| error_at(outcome.steps.len(), refusal)),
    )
}

/// Carries out `requests`. Gives what was done, and why the request after those was refused.
fn commit(
    options: &ResolveOptions,
    mut requests: Vec<Request>,
) -> Result<(ResolveOutcome, Option<ResolveError>), CliError> {
    for request in &mut requests {
        request.is_human = options.human;
    }
    let deadline = Deadline::from_now();
    let choice = choose_workspace(options.workspace.as_deref(), &requests, deadline)?;
    let plan = |_: &Texts| Ok::<_, WriteError>(requests.clone());
    let committed = Transaction::begin(&choice.folder, deadline)?.commit(plan)?;
    Ok((
        ResolveOutcome::new(&choice.folder, &committed, choice.is_default),
        committed.resolution.refusal,
    ))
}

/// Tells what was done. The files are written by now, so a failure to print does not change the
/// exit status.
fn finish(outcome: &ResolveOutcome, error: Option<CliError>) -> Result<Exit, CliError> {
    let mut lines: Vec<String> = outcome
        .steps
        .iter()
        .map(|sentences| sentences.join("\n  "))
        .collect();
    lines.extend(outcome.budget_warning.clone());
    if error.is_none() {
        lines.extend(outcome.closing_lines());
    }
    let text: String = lines.into_iter().map(|line| line + "\n").collect();
    output::print(&text).ok();
    match error {
        Some(error) => Err(error),
        None => Ok(Exit::Success),
    }
}

impl From<ResolveError> for CliError {
    fn from(error: ResolveError) -> Self {
        let exit = match error {
            ResolveError::MergeConflict { .. }
            | ResolveError::MergedQuestions { .. }
            | ResolveError::NotAStatus { .. }
            | ResolveError::Reworded { .. }
            | ResolveError::TooLarge(_)
            | ResolveError::Unreadable { .. }
            | ResolveError::ChangesOthers { .. }
            | ResolveError::SurplusCells { .. }
            | ResolveError::WouldLoseText { .. } => Exit::Failure,
            ResolveError::UnknownQuestion { .. } | ResolveError::InvalidSchema { .. } => {
                Exit::NoSuchQuestion
            }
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
