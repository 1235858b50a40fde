//! The start of a conversation, and the agent's wish to stop.

use std::path::Path;

use super::event::{Event, EventName, active_workspace, project_root};
use super::memory::Memory;
use super::reply::{self, Reply};
use crate::disk;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::Name;
use crate::project::{CheckedWorkspace, Project};
use crate::rules::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION,
    AWAITING_WRONG_STATUS, INVALID_AFK_COUNTER, INVALID_PHASE, INVALID_QUESTION_STATUS,
    INVALID_RETURN, INVALID_SCHEMA, INVALID_SEQUENCE, MERGE_CONFLICT, MISSING_STATE, STRAY_FENCE,
    UNPAUSED_QUESTION, UNREADABLE_FILE,
};
use crate::rules::{Finding, Rule, Severity};
use crate::text::{escape_controls, excerpt};
use crate::views::{AgentState, Attention};
use crate::workspace::{Workspace, layout};

/// The rules whose errors mean that the cursor or a counter is malformed.
static MALFORMED_CURSOR: [&Rule; 5] = [
    &INVALID_PHASE,
    &INVALID_SCHEMA,
    &INVALID_AFK_COUNTER,
    &INVALID_SEQUENCE,
    &INVALID_RETURN,
];

/// The rules that report why a workspace is stuck, wherever their finding is.
static STUCK: [&Rule; 6] = [
    &AWAITING_WITHOUT_QUESTION,
    &AWAITING_UNKNOWN_QUESTION,
    &AWAITING_CLOSED_QUESTION,
    &AWAITING_WRONG_STATUS,
    &UNPAUSED_QUESTION,
    &MISSING_STATE,
];

/// The rules that do so only in `state.md` or `questions.md`.
static UNREADABLE: [&Rule; 4] = [
    &UNREADABLE_FILE,
    &MERGE_CONFLICT,
    &STRAY_FENCE,
    &INVALID_QUESTION_STATUS,
];

/// Says why the active workspace needs a person, if it does.
pub fn start(event: &Event) -> Option<Reply> {
    let root = project_root(&event.cwd)?;
    let workspace = disk::load_for_inbox(&active_workspace(&root)?);
    let project = Project::open(&root, false);
    let mut items = project.attention(&workspace);
    items.retain(|item| item.state() < AgentState::Idle);
    let state = items.first()?.state();
    let advice = match state {
        AgentState::Waiting => "A person must answer before the work goes on.",
        AgentState::Stuck => "Mend that before the work goes on; `devrites-lsp check` says how.",
        _ => "A person must decide how the work goes on.",
    };
    let slug = excerpt(&workspace.slug);
    let lead = format!(
        "the active workspace `{slug}` is {}. {advice}",
        state.as_str()
    );
    let text = reply::message(&lead, items.iter().map(describe_attention));
    Some(Reply::context(EventName::SessionStart, text))
}

fn describe_attention(item: &Attention) -> String {
    let reason = escape_controls(&item.reason);
    match item
        .question
        .and_then(|question| question.text(Name::Question))
    {
        Some(question) => format!("{reason}:\n{}", reply::quoted(&question)),
        None => reason.into(),
    }
}

/// Holds the stop if this conversation has left a workspace so that nobody can go on from it.
pub fn stop(event: &Event) -> Option<Reply> {
    // It was held once. To hold it again could trap an agent that cannot mend the fault.
    if event.stop_hook_active == Some(true) {
        return None;
    }
    let memory = Memory::open()?;
    let mut faults = Vec::new();
    for folder in memory.workspaces_with_faults(&event.session_id) {
        faults.extend(stopping_faults(&folder).unwrap_or_default());
    }
    faults.retain(|finding| memory.is_fault_of(&event.session_id, finding));
    if faults.is_empty() {
        return None;
    }
    let lead = "your calls have left a workspace in a state from which the work cannot be resumed. \
                Mend this before you stop, or tell the user why you cannot.";
    let items = faults
        .iter()
        .map(|finding| reply::describe(finding, &event.cwd));
    Some(Reply::block_stop(reply::message(lead, items)))
}

/// Whether a finding like this one can hold a stop.
pub fn may_hold_stop(finding: &Finding) -> bool {
    is_malformed_cursor(finding) || may_make_stuck(finding)
}

fn stopping_faults(folder: &Path) -> Option<Vec<Finding>> {
    let project = Project::open(layout::root_of(folder)?, false);
    let CheckedWorkspace { workspace, report } = project.check(folder, false)?;
    let is_stuck = project
        .attention(&workspace)
        .iter()
        .any(|item| item.state() == AgentState::Stuck);
    let mut findings = report.findings;
    findings.retain(|finding| {
        is_malformed_cursor(finding) || (is_stuck && makes_stuck(finding, &workspace))
    });
    Some(findings)
}

fn is_malformed_cursor(finding: &Finding) -> bool {
    MALFORMED_CURSOR.contains(&finding.rule) && finding.severity == Severity::Error
}

fn may_make_stuck(finding: &Finding) -> bool {
    let is_in_cursor_file = matches!(finding.at.document.name(), STATE | QUESTIONS);
    let is_unreadable = UNREADABLE.contains(&finding.rule);
    finding.severity >= Severity::Warning
        && (STUCK.contains(&finding.rule) || (is_in_cursor_file && is_unreadable))
}

/// A question with no valid status holds things up only if a pause names it.
fn makes_stuck(finding: &Finding, workspace: &Workspace) -> bool {
    if finding.rule != &INVALID_QUESTION_STATUS {
        return may_make_stuck(finding);
    }
    let (Some(state), Some(file)) = (workspace.state(), workspace.questions()) else {
        return false;
    };
    let questions = workspace.question_list();
    let paused = state
        .distinct_pauses()
        .filter_map(|pause| questions.get(pause.id));
    let mut texts = paused.flat_map(|question| question.extents());
    texts.any(|text| file.at(text).span.covers(finding.at.span))
}
