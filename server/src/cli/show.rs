//! The `show` command.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::arguments::{ShowOptions, TextOrJson};
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::question_choice::{Purpose, choose_question};
use super::question_text::{in_listed_order, option_line, state_and_age, wording};
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use super::worktrees::from_anywhere;
use crate::disk::{self, WriteError, clock};
use crate::model::artifact::QUESTIONS;
use crate::model::{Phase, time};
use crate::project::inbox::item_about;
use crate::resolve::ResolveError;
use crate::views::{AgentState, AttentionKind, NextStep, QuestionView, QuestionViews};
use crate::workspace::layout::project_holding;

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
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    next: Option<NextStep>,
}

pub fn run(options: &ShowOptions) -> Result<Exit, CliError> {
    let (choice, id) = choose_question(&options.id, options.workspace.as_deref(), Purpose::Show)?;
    let report = read_report(&choice.folder, id)?;
    let text = match options.format {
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
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

/// The question `id` of the workspace in `folder`.
pub fn read_report(folder: &Path, id: &str) -> Result<QuestionReport, CliError> {
    let workspace = disk::load_cursor_files(folder);
    let Some(file) = workspace.files.get(QUESTIONS) else {
        return Err(WriteError::Absent(folder.join(QUESTIONS)).into());
    };
    if let Some(error) = &file.read_error {
        return Err(WriteError::Unreadable(file.path().into(), error.clone()).into());
    }
    let questions = workspace.question_list();
    let Some(question) = questions.get(id) else {
        return Err(ResolveError::unknown_question(id, questions).into());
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
        question: QuestionViews::new(&workspace).view(question),
        folder: folder.into(),
        next: None,
    };
    if question.is_open()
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
    text += &format!("{standing}, {gate}\n\n");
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
    if facts.is_empty() {
        text
    } else {
        format!("{text}\n{facts}")
    }
}

/// A time that cannot be read stays as it is written.
fn in_local_time(written: &Option<String>) -> Option<String> {
    let written = written.as_ref()?;
    Some(time::parse(written).map_or_else(|| written.clone(), clock::local_time))
}

fn fact(label: &str, value: &str) -> String {
    paragraph(PLAIN, &format!("{label:14} "), value)
}
