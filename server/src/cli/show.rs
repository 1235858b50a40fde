//! The `show` command.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::arguments::{ShowOptions, TextOrJson};
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::question_choice::{Purpose, choose_question, point_elsewhere};
use super::question_text::{context_lines, in_listed_order, option_line, state_and_age, wording};
use super::show_definition;
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use super::workspace_choice::WorkspaceChoice;
use super::worktrees::{find_worktrees, from_anywhere};
use crate::disk::{self, WriteError, clock};
use crate::model::artifact::QUESTIONS;
use crate::model::records::file_of_record;
use crate::model::{Phase, time};
use crate::project::inbox::item_about;
use crate::resolve::ResolveError;
use crate::views::{AgentState, AttentionKind, NextStep, QuestionView, QuestionViews, Reference};
use crate::workspace::Links;
use crate::workspace::layout::{ARCHIVE, is_archived, name_of, project_holding};

/// The JSON of `show`. It has the keys of an inbox item. Those that only such an item has a value for
/// are null once the question is closed.
#[derive(Debug, Serialize)]
pub struct QuestionReport {
    version: u32,
    state: Option<AgentState>,
    kind: Option<AttentionKind>,
    pub project: String,
    pub slug: String,
    phase: Option<&'static str>,
    reason: Option<String>,
    command: Option<String>,
    command_reason: Option<String>,
    since: Option<String>,
    #[serde(flatten)]
    pub question: QuestionView,
    pub context: Vec<Reference>,
    /// Whether it is a decision or an assumption, which is shown like a question to replace it.
    #[serde(skip)]
    pub is_record: bool,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    next: Option<NextStep>,
}

pub fn run(options: &ShowOptions) -> Result<Exit, CliError> {
    let (choice, id) = choose_folder(options)?;
    let text = describe(&choice.folder, id, options.format)
        .map_err(|error| point_elsewhere(error, &choice, id))?;
    output::print(&text)?;
    Ok(Exit::Success)
}

fn describe(folder: &Path, id: &str, format: TextOrJson) -> Result<String, CliError> {
    if let Some(text) = show_definition::describe(folder, id, format)? {
        return Ok(text);
    }
    let report = read_report(folder, id)?;
    Ok(match format {
        TextOrJson::Json => output::json(&report),
        TextOrJson::Text => {
            let places = Places::new();
            let is_unique = places.has_unique_slug(&report.folder);
            let mut text = in_full(&report);
            let command =
                |step: &NextStep| paint(PLAIN, &places.command(&report.folder, step, is_unique));
            if let Some(step) = &NextStep::restoring(&report.question) {
                text += &format!(
                    "\nTo record the earlier answer again:\n  {}\n",
                    command(step)
                );
            }
            if let Some(step) = &report.next {
                text += &format!("\nNext: {}\n", command(step));
            }
            text
        }
    })
}

/// A workspace of `work/`, or failing that one of `archive/`, and the id within it.
fn choose_folder(options: &ShowOptions) -> Result<(WorkspaceChoice, &str), CliError> {
    let (written, slug) = (options.id.trim(), options.workspace.as_deref());
    let error = match choose_question(written, slug, Purpose::Show) {
        Ok(chosen) => return Ok(chosen),
        Err(error) => error,
    };
    let Some((slug, id)) = slug.map(|slug| (slug, written)).or(written.split_once('/')) else {
        return Err(error);
    };
    let roots = find_worktrees().unwrap_or_default().roots;
    let mut archived = roots
        .iter()
        .flat_map(|root| disk::workspace_folders(&root.join(ARCHIVE)));
    // An error that lists workspaces to choose from has found the slug in `work/`.
    match archived.find(|folder| name_of(folder) == slug) {
        Some(folder) if error.details.is_empty() => Ok((WorkspaceChoice::named(folder), id)),
        _ => Err(error),
    }
}

/// The question `id` of the workspace in `folder`.
pub fn read_report(folder: &Path, id: &str) -> Result<QuestionReport, CliError> {
    let workspace = disk::load_for_context(folder);
    let Some(file) = workspace.files.get(QUESTIONS) else {
        return Err(WriteError::Absent(folder.join(QUESTIONS)).into());
    };
    if let Some(error) = &file.read_error {
        return Err(WriteError::Unreadable(file.path().into(), error.clone()).into());
    }
    let questions = workspace.question_list();
    let question = questions.get(id);
    let view = match (question, workspace.record(id)) {
        (Some(question), _) => QuestionViews::new(&workspace).view(question),
        (None, Some(record)) => QuestionView::of_record(record),
        (None, None) => {
            let id = id.to_owned();
            return Err(CliError::from(match file_of_record(&id) {
                Some(file) => ResolveError::UnknownRecord { id, file },
                None => ResolveError::unknown_question(&id, questions),
            }));
        }
    };
    let mut report = QuestionReport {
        version: 1,
        state: None,
        kind: None,
        project: project_holding(folder).display().to_string(),
        slug: workspace.slug.clone(),
        phase: workspace.phase().map(Phase::name),
        reason: None,
        command: None,
        command_reason: None,
        since: None,
        question: view,
        context: Reference::around(&Links::new(&workspace), id),
        is_record: question.is_none(),
        folder: folder.into(),
        next: None,
    };
    if question.is_some_and(|it| it.is_open())
        && !is_archived(folder)
        && let Some(item) = item_about(folder, id)
    {
        report.state = Some(item.state);
        report.kind = Some(item.kind);
        report.reason = Some(item.reason);
        report.command = item
            .next
            .as_ref()
            .map(|it| from_anywhere(folder).command(it));
        report.command_reason = item.next_reason;
        report.since = item.since.map(time::format);
        report.next = item.next;
    }
    Ok(report)
}

/// The wording, the options and all else that is known. It does not say what to run.
pub fn in_full(report: &QuestionReport) -> String {
    let question = &report.question;
    let place = Places::new().name(&report.folder);
    let standing = match report.state {
        Some(state) => paint(state_style(state), &state_and_age(state, question)),
        None => paint(PLAIN, question.status.unwrap_or("no valid status")),
    };
    let gate = question.gate.unwrap_or("no gate");
    let mut text = paragraph(PLAIN, "", &format!("{} of {place}", question.id));
    if !report.is_record {
        text += &format!("{standing}, {gate}\n");
    }
    text.push('\n');
    text += &paragraph(BOLD, "", wording(question));
    for option in in_listed_order(&question.options) {
        text += &option_line("  ", option);
        if let Some(rationale) = &option.rationale {
            text += &paragraph(DIM, "     ", rationale);
        }
    }

    let mut facts = String::new();
    for (label, value) in [
        ("Slice", &question.slice),
        ("Impact", &question.impact),
        ("Proposed", &question.proposed),
        ("Raised at", &in_local_time(&question.raised_at)),
        ("Typed answer", &question.typed_answer),
        ("Answer", &question.answer),
        ("Answered at", &in_local_time(&question.answered_at)),
        ("Answered by", &question.answered_by),
        ("Supersedes", &question.supersedes),
        ("Superseded by", &question.superseded_by),
        ("Earlier answer", &question.earlier_answer),
    ] {
        if let Some(value) = value {
            facts += &fact(label, value);
        }
    }
    for part in [facts, context_lines(&report.context)] {
        if !part.is_empty() {
            text += &format!("\n{part}");
        }
    }
    text
}

/// A time that cannot be read stays as it is written.
fn in_local_time(written: &Option<String>) -> Option<String> {
    let written = written.as_ref()?;
    Some(time::parse(written).map_or_else(|| written.clone(), clock::local_time))
}

fn fact(label: &str, value: &str) -> String {
    paragraph(PLAIN, &format!("{label:14} "), value)
}
