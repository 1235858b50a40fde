//! A question as `inbox`, `show` and the picker print it.

use std::path::Path;

use super::durations::age;
use super::style::{BOLD, DIM, GREEN, PLAIN, paint, paragraph, state_style};
use super::worktrees::project_label;
use crate::project::AgentState;
use crate::project::inbox::{QuestionSummary, aimed_at};
use crate::project::question_report::QuestionReport;
use crate::project::status::OptionStatus;
use crate::text::shell_word;

/// The wording, the options and all else that is known. It does not say what to run.
pub fn in_full(report: &QuestionReport, here: &Path) -> String {
    let summary = &report.summary;
    let name = paint(BOLD, &format!("{}/{}", report.slug, summary.id));
    let place = paint(PLAIN, &project_label(&report.project, here));
    let standing = match report.state {
        Some(state) => paint(state_style(state), &state_and_age(state, summary)),
        None => paint(PLAIN, report.status.unwrap_or("no valid status")),
    };
    let gate = summary.gate.unwrap_or("no gate");
    let mut text = format!("{name} in {place}\n{standing}, {gate}\n\n");
    text += &paragraph(BOLD, "", wording(summary));
    for option in in_listed_order(&summary.options) {
        text += &option_line("  ", option);
        if let Some(rationale) = &option.rationale {
            text += &paragraph(DIM, "     ", rationale);
        }
    }

    let mut facts = String::new();
    for (label, value) in [
        ("Slice", &report.slice),
        ("Impact", &report.impact),
        ("Proposed", &summary.proposed),
        ("Raised at", &summary.raised_at),
        ("Typed answer", &report.typed_answer),
        ("Answer", &report.answer),
        ("Answered at", &report.answered_at),
        ("Answered by", &report.answered_by),
        ("Supersedes", &report.supersedes),
        ("Superseded by", &report.superseded_by),
        ("Earlier answer", &summary.earlier_answer),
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

/// The command that restores the question's earlier answer from any folder, if it has lost one.
pub fn restoring_command(project: &str, slug: &str, summary: &QuestionSummary) -> Option<String> {
    summary.earlier_answer.as_ref()?;
    let (slug, id) = (shell_word(slug), shell_word(&summary.id));
    let command = format!("devrites-lsp resolve --workspace {slug} {id} --again");
    Some(aimed_at(Path::new(project), &command))
}

pub fn wording(summary: &QuestionSummary) -> &str {
    summary.question.as_deref().unwrap_or("(no wording)")
}

/// As in `waiting 9h 5m`.
pub fn state_and_age(state: AgentState, summary: &QuestionSummary) -> String {
    match summary.raised_time() {
        Some(time) => format!("{} {}", state.as_str(), age(time)),
        None => state.as_str().into(),
    }
}

/// By their numbers, and then a proposal that has none.
pub fn in_listed_order(options: &[OptionStatus]) -> Vec<&OptionStatus> {
    let mut ordered: Vec<&OptionStatus> = options.iter().collect();
    ordered.sort_by_key(|option| option.number.unwrap_or(usize::MAX));
    ordered
}

pub fn option_line(margin: &str, option: &OptionStatus) -> String {
    let style = if option.recommended { GREEN } else { PLAIN };
    let lead = format!("{margin}{} ", option_marker(option));
    if option.recommended {
        paragraph(style, &lead, &format!("{} (recommended)", option.text))
    } else {
        paragraph(style, &lead, &option.text)
    }
}

/// The number that `--option` takes, or a dash for a proposal that is not listed.
pub fn option_marker(option: &OptionStatus) -> String {
    match option.number {
        Some(number) => format!("{number}."),
        None => " -".into(),
    }
}
