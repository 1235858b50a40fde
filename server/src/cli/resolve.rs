//! `resolve`.

use std::path::{Path, PathBuf};

use super::arguments::ResolveOptions;
use super::output::{self, CliError, Exit};
use crate::disk::{self, Target, Transaction, WriteError};
use crate::model::BatchLine;
use crate::model::artifact::is_slug;
use crate::model::questions::Status;
use crate::resolve::{Request, Resolution, ResolveError};
use crate::text::{excerpt, nearest};
use crate::workspace::layout::{self, ACTIVE};

pub fn run(options: &ResolveOptions) -> Result<Exit, CliError> {
    if let Some(file) = &options.batch {
        return run_batch(file, options);
    }
    let text = options.text.as_deref().unwrap_or_default();
    if text.starts_with("--") && !std::env::args_os().any(|argument| argument == "--") {
        let message = format!("`{}` is not an option; to record it as text, put `--` before it", excerpt(text));
        return Err(CliError::new(Exit::BadRequest, message));
    }
    let status = if options.drop { Status::Dropped } else { Status::Answered };
    let request = Request::close(options.id.as_deref().unwrap_or_default(), status, text)?;
    let resolution = commit(options, &[request])?;
    finish(&resolution, resolution.refusal.clone().map(CliError::from))
}

fn run_batch(file: &Path, options: &ResolveOptions) -> Result<Exit, CliError> {
    let absent = || CliError::new(Exit::BadRequest, format!("there is no batch file {}", file.display()));
    let text = disk::read_named(file).ok_or_else(absent)?;
    let text = text.map_err(|fault| WriteError::Unreadable(file.into(), fault))?;
    let lines: Vec<BatchLine> = BatchLine::parse_all(&text).collect();
    let mut requests = Vec::new();
    let malformed =
        lines.iter().try_for_each(|line| Request::from_batch(line).map(|request| requests.push(request))).err();
    let at_line = |index: usize, refusal: ResolveError| {
        let CliError { exit, message } = refusal.into();
        let (number, earlier) =
            (lines[index].number, if index == 0 { "" } else { " (the lines before it stay applied)" });
        CliError::new(exit, format!("{}, line {number}{earlier}: {message}", file.display()))
    };
    if let Some(refusal) = malformed.clone().filter(|_| requests.is_empty()) {
        return Err(at_line(0, refusal));
    }
    let resolution = commit(options, &requests)?;
    if lines.is_empty() {
        output::print("The batch has no lines to apply.\n").ok();
    }
    finish(
        &resolution,
        resolution.refusal.clone().or(malformed).map(|refusal| at_line(resolution.steps.len(), refusal)),
    )
}

fn commit(options: &ResolveOptions, requests: &[Request]) -> Result<Resolution, CliError> {
    let mut resolution = Transaction::begin(&workspace_folder(options)?)?.commit(requests)?.resolution;
    if let Some(slug) = &options.workspace {
        resolution.next = resolution.next.aimed_at(slug);
    }
    Ok(resolution)
}

/// Tells what was done. The files are written by now, so a failure to print does not change the exit status.
fn finish(resolution: &Resolution, stop: Option<CliError>) -> Result<Exit, CliError> {
    let steps = resolution.steps.iter().map(|step| step.describe());
    let lines = steps.chain(resolution.next.closing_lines().filter(|_| stop.is_none()));
    output::print(&lines.map(|line| line + "\n").collect::<String>()).ok();
    stop.map_or(Ok(Exit::Success), Err)
}

fn workspace_folder(options: &ResolveOptions) -> Result<PathBuf, CliError> {
    let stop = |message: String| CliError::new(Exit::CannotStart, message);
    let shared = disk::load_shared(&disk::default_root(&disk::working_directory()?)?);
    let from_variable = std::env::var_os("DEVRITES_WORKSPACE").filter(|path| !path.to_string_lossy().trim().is_empty());
    let slug = match (options.workspace.as_deref(), from_variable) {
        (Some(slug), _) => slug,
        (None, Some(path)) => {
            let folder = Target::new(&layout::project_of(&shared.root).join(&path)).ok().map(|target| target.scope);
            let message = format!(
                "DEVRITES_WORKSPACE is {}, which is not the path of a folder in .devrites/work/",
                path.display()
            );
            return folder
                .filter(|folder| folder.parent() == Some(&shared.root.join(layout::WORK)))
                .ok_or(stop(message));
        }
        (None, None) => shared.active().ok_or_else(|| {
            let fault = shared.files.get(ACTIVE).and_then(|file| file.fault.as_ref());
            let cause = fault.map_or("names no workspace".into(), ToString::to_string);
            stop(format!(".devrites/ACTIVE {cause}; choose one with --workspace SLUG"))
        })?,
    };
    // If `work/` itself cannot be listed, the transaction says why.
    if !is_slug(slug) || !(shared.slugs.contains(slug) || shared.files.contains_key(layout::WORK)) {
        let guess = nearest(slug, shared.slugs.iter().map(String::as_str));
        let help = guess.map_or("`devrites-lsp status` lists them".into(), |guess| format!("did you mean `{guess}`?"));
        return Err(stop(format!("there is no workspace `{}` in .devrites/work/; {help}", excerpt(slug))));
    }
    Ok(shared.workspace_folder(slug))
}

impl From<ResolveError> for CliError {
    fn from(refusal: ResolveError) -> Self {
        let exit = match refusal {
            ResolveError::TooLarge(_)
            | ResolveError::Unreadable
            | ResolveError::ChangesOthers
            | ResolveError::SurplusCells(_) => Exit::Failure,
            ResolveError::UnknownQuestion { .. } | ResolveError::InvalidSchema(_) => Exit::NoSuchQuestion,
            ResolveError::Closed { .. } | ResolveError::DuplicatedId(_) | ResolveError::InvalidStatus(_) => {
                Exit::NotOpen
            }
            ResolveError::BlankAnswer | ResolveError::NulInText | ResolveError::NoColon => Exit::BadRequest,
            ResolveError::StillOpen(_) | ResolveError::NotPaused(_) => Exit::BadRequest,
            ResolveError::Drift => Exit::Drift,
        };
        Self::new(exit, refusal)
    }
}

impl From<WriteError> for CliError {
    fn from(failure: WriteError) -> Self {
        match failure {
            WriteError::Refused(refusal) => refusal.into(),
            WriteError::NoWorkspace(_) | WriteError::Absent(_) => Self::new(Exit::CannotStart, failure),
            _ => Self::new(Exit::Failure, failure),
        }
    }
}
