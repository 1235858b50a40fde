//! Carrying out requests, or only showing what they would change, and telling the result.

use std::path::Path;

use crate::cli::arguments::ResolveOptions;
use crate::cli::diff;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::prompts::is_person_at_terminal;
use crate::cli::style::{BOLD, GREEN, PLAIN, paint};
use crate::cli::words::Words;
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::cli::worktrees::from_anywhere;
use crate::disk::{self, Plan, Transaction, WriteError, clock};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::JOURNAL;
use crate::project::ResolveOutcome;
use crate::resolve::{Context, Request, Resolution, ResolveError, Texts, resolve};
use crate::views::Spelling;
use crate::workspace::layout;

/// What holds for every request of one run.
#[derive(Clone, Copy)]
pub struct Recorder<'a> {
    pub options: &'a ResolveOptions,
    pub is_human: bool,
    /// Whether `-C` was given, so that the user's shell is not where we are.
    pub has_moved: bool,
}

/// The request that was refused, by its index in the list, and why.
pub type Refusal = (usize, ResolveError);

impl<'a> Recorder<'a> {
    pub fn new(options: &'a ResolveOptions) -> Self {
        Self {
            options,
            is_human: is_human(options),
            has_moved: Words::of_process().has_directory(),
        }
    }

    /// Records the one request that `plan` makes for the files as they are on disk.
    pub fn record_one(
        self,
        choice: &WorkspaceChoice,
        mut plan: impl FnMut(&Texts) -> Result<Request, CliError>,
    ) -> Result<Exit, CliError> {
        match self.record(choice, |texts| Ok(vec![plan(texts)?]), true)? {
            Some((_, refusal)) => Err(refusal.into()),
            None => Ok(Exit::Success),
        }
    }

    /// Records the requests of `plan` up to the first that is refused. What comes next is told only
    /// if none is, and the list `is_complete`.
    pub fn record(
        self,
        choice: &WorkspaceChoice,
        mut plan: impl FnMut(&Texts) -> Result<Vec<Request>, CliError>,
        is_complete: bool,
    ) -> Result<Option<Refusal>, CliError> {
        let mut plan = |texts: &Texts| -> Result<Vec<Request>, CliError> {
            let mut requests = plan(texts)?;
            for request in &mut requests {
                request.is_human = self.is_human;
                request.supersedes |= self.options.supersede;
                request.may_confirm = true;
            }
            Ok(requests)
        };
        let resolution = if self.options.dry_run {
            let before = disk::read_settled_texts(&choice.folder, choice.deadline)?;
            let resolution = try_out(choice, &before, &plan(&before)?);
            print_diff(choice, &before, &resolution.texts)?;
            resolution
        } else {
            let transaction = Transaction::begin(&choice.folder, choice.deadline)?;
            let committed = transaction.commit(|texts| {
                Ok::<_, CliError>(Plan {
                    texts: texts.clone(),
                    requests: plan(texts)?,
                })
            })?;
            let outcome = ResolveOutcome::new(&choice.folder, &committed);
            let has_ended_well = is_complete && committed.resolution.refusal.is_none();
            // The files are written by now, so a failure to print does not change the exit status.
            output::print(&self.describe(choice, &outcome, has_ended_well)).ok();
            committed.resolution
        };
        let index = resolution.steps.len();
        Ok(resolution.refusal.map(|refusal| (index, refusal)))
    }

    fn describe(
        self,
        choice: &WorkspaceChoice,
        outcome: &ResolveOutcome,
        has_ended_well: bool,
    ) -> String {
        let mut lines = Vec::new();
        for sentences in &outcome.steps {
            for (index, sentence) in sentences.iter().enumerate() {
                if index == 0 {
                    lines.push(paint(GREEN, sentence));
                } else {
                    let indented = sentence.lines().map(|line| paint(PLAIN, line));
                    lines.push(format!("  {}", Vec::from_iter(indented).join("\n    ")));
                }
            }
        }
        let mut spelling = Spelling::in_project(&choice.folder, choice.is_default);
        if !outcome.steps.is_empty() && (self.has_moved || !is_in_own_root(choice)) {
            let project = layout::project_holding(&choice.folder);
            lines.push(paint(PLAIN, &format!("  Project: {}", project.display())));
            spelling = Spelling {
                is_default: choice.is_default,
                ..from_anywhere(&choice.folder)
            };
        }
        lines.extend(outcome.warnings.iter().map(|line| paint(PLAIN, line)));
        if has_ended_well {
            lines.extend(
                outcome
                    .closing_lines(spelling)
                    .iter()
                    .map(|line| paint(BOLD, line)),
            );
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// The dialog adds the mark by itself, since only a person uses it.
fn is_human(options: &ResolveOptions) -> bool {
    if options.no_human || options.clear_pause {
        return false;
    }
    options.human || options.again || is_person_at_terminal()
}

/// The request that restores the answer to `id` which the `texts` of the workspace in `folder` lack.
pub fn again_request(folder: &Path, texts: &Texts, id: &str) -> Result<Request, CliError> {
    let journal = disk::read_journal(folder)
        .map_err(|error| WriteError::Unreadable(folder.join(JOURNAL), error))?;
    Ok(Request::again(texts, id, &journal)?)
}

/// What `requests` would make of the texts `before`. Nothing is locked or written.
fn try_out(choice: &WorkspaceChoice, before: &Texts, requests: &[Request]) -> Resolution {
    let slug = layout::name_of(&choice.folder);
    let time = clock::now();
    let context = Context {
        slug: &slug,
        time: &time,
    };
    let mut requests = requests.to_vec();
    disk::add_history(&choice.folder, &mut requests);
    resolve(before, &requests, context)
}

fn print_diff(choice: &WorkspaceChoice, before: &Texts, after: &Texts) -> Result<(), CliError> {
    let here = disk::working_directory()?;
    for (name, old, new) in [
        (QUESTIONS, &before.questions, &after.questions),
        (STATE, &before.state, &after.state),
    ] {
        output::print(&diff::render(&choice.folder.join(name), &here, old, new))?;
    }
    output::note("This was a dry run, and nothing is written.");
    Ok(())
}

fn is_in_own_root(choice: &WorkspaceChoice) -> bool {
    let own_root = disk::working_directory().and_then(|here| disk::default_root(&here));
    own_root.is_ok_and(|root| choice.folder.starts_with(root))
}
