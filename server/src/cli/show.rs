//! The `show` command.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::arguments::{ShowOptions, TextOrJson};
use super::output::{self, CliError, Exit};
use super::question_choice::{Purpose, choose_question};
use super::question_text::{
    in_listed_order, option_line, restoring_command, state_and_age, wording,
};
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use super::worktrees::{from_anywhere, project_label};
use crate::disk::{self, WriteError};
use crate::model::Phase;
use crate::model::artifact::QUESTIONS;
use crate::project::inbox::item_about;
use crate::resolve::ResolveError;
use crate::views::{AgentState, AttentionKind, QuestionView, QuestionViews};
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
    #[serde(flatten)]
    pub question: QuestionView,
    #[serde(skip)]
    folder: PathBuf,
}

pub fn run(options: &ShowOptions) -> Result<Exit, CliError> {
    let (choice, id) = choose_question(&options.id, options.workspace.as_deref(), Purpose::Show)?;
    let report = read_report(&choice.folder, id)?;
    let text = match options.format {
        TextOrJson::Json => output::json(&report),
        TextOrJson::Text => {
            let mut text = in_full(&report, &disk::working_directory()?);
            let restoring = restoring_command(&report.folder, &report.question);
            if let Some(command) = &restoring {
                let command = paint(PLAIN, command);
                text += &format!("\nTo record the earlier answer again: {command}\n");
            }
            if let Some(command) = &report.command {
                text += &format!("\nNext: {}\n", paint(PLAIN, command));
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
        question: QuestionViews::new(&workspace).view(question),
        folder: folder.into(),
    };
    if question.is_open()
        && let Some(item) = item_about(folder, id)
    {
        report.state = Some(item.state);
        report.kind = Some(item.kind);
        report.reason = Some(item.reason);
        report.command = item.next.map(|step| from_anywhere(folder).command(&step));
    }
    Ok(report)
}

/// The wording, the options and all else that is known. It does not say what to run.
pub fn in_full(report: &QuestionReport, here: &Path) -> String {
    let question = &report.question;
    let name = paint(BOLD, &format!("{}/{}", report.slug, question.id));
    let place = paint(PLAIN, &project_label(&report.folder, here));
    let standing = match report.state {
        Some(state) => paint(state_style(state), &state_and_age(state, question)),
        None => paint(PLAIN, question.status.unwrap_or("no valid status")),
    };
    let gate = question.gate.unwrap_or("no gate");
    let mut text = format!("{name} in {place}\n{standing}, {gate}\n\n");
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
        ("Raised at", &question.raised_at),
        ("Typed answer", &question.typed_answer),
        ("Answer", &question.answer),
        ("Answered at", &question.answered_at),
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

fn fact(label: &str, value: &str) -> String {
    paragraph(PLAIN, &format!("{label:14} "), value)
}
