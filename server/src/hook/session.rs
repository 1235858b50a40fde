//! The start of a conversation, and the agent's wish to stop.

use std::path::Path;

use super::conversation::Conversation;
use super::event::{Event, EventName, active_workspace, project_root};
use super::memory::Memory;
use super::reply::{self, Reply};
use crate::disk;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Name, Question};
use crate::project::{CheckedWorkspace, Project};
use crate::rules::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION,
    AWAITING_WRONG_STATUS, DUPLICATE_QUESTION, INCOMPLETE_QUESTION, INVALID_AFK_COUNTER,
    INVALID_PHASE, INVALID_QUESTION_STATUS, INVALID_RETURN, INVALID_SCHEMA, INVALID_SEQUENCE,
    LOST_ANSWER, MERGE_CONFLICT, MERGED_QUESTIONS, MISSING_STATE, STRAY_FENCE, UNPAUSED_QUESTION,
    UNREAD_FIELD, UNREADABLE_FILE,
};
use crate::rules::{Finding, Rule, Severity, advice};
use crate::text::{escape_controls, excerpt};
use crate::views::{Advisor, AgentState, Attention, AttentionKind, GateOutlook, NextStep};
use crate::workspace::{Turns, Workspace, layout};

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
static UNREADABLE: [&Rule; 3] = [&UNREADABLE_FILE, &MERGE_CONFLICT, &STRAY_FENCE];

/// The rules that do so only for a question that is waited on, or may be blocking.
static DAMAGED_QUESTION: [&Rule; 5] = [
    &INVALID_QUESTION_STATUS,
    &DUPLICATE_QUESTION,
    &MERGED_QUESTIONS,
    &INCOMPLETE_QUESTION,
    &UNREAD_FIELD,
];

/// Says why the active workspace needs a person, if it does.
pub fn start(event: &Event) -> Option<Reply> {
    let root = project_root(&event.cwd)?;
    let folder = active_workspace(&root)?;
    let project = Project::open(&root, false);
    let state = held_up_by(&project, &disk::load_for_inbox(&folder))
        .first()?
        .state();
    let CheckedWorkspace { workspace, report } = project.check(&folder, false)?;
    let outlook = GateOutlook::new(&workspace, &report);

    let mut items = Vec::from_iter(held_up_by(&project, &workspace).iter().map(describe));
    let what_now = match state {
        AgentState::Waiting => {
            "A person must answer before the work goes on. Do not answer for them.".into()
        }
        AgentState::Stuck => {
            // `check` would give the advice that is meant for a person.
            for finding in advice::for_agent(report.findings, &workspace, &workspace) {
                if may_hold_stop(&finding) || finding.rule == &LOST_ANSWER {
                    items.push(reply::describe(&finding, &event.cwd));
                }
            }
            "Mend that before the work goes on, or tell the user.".into()
        }
        _ => {
            let situation = project.situation(&workspace);
            match Advisor::new(&situation, &|| outlook).map(|it| it.advise().step) {
                Some(NextStep::Agent(command)) => format!(
                    "It goes on when the user says so, and the next step is `{}`.",
                    escape_controls(&excerpt(&command.to_string()))
                ),
                _ => "It goes on when the user says so.".to_owned(),
            }
        }
    };
    let (slug, state) = (excerpt(&workspace.slug), state.as_str());
    let lead = format!("the active workspace `{slug}` is {state}. {what_now}");
    let text = reply::message(&lead, items.into_iter());
    Some(Reply::context(EventName::SessionStart, text))
}

/// What in its files keeps the work in `workspace` from going on.
fn held_up_by<'a>(project: &'a Project, workspace: &'a Workspace) -> Vec<Attention<'a>> {
    let mut situation = project.situation(workspace);
    situation.turns = Turns::default();
    let mut items = Attention::list(&situation);
    // A changed answer is told apart from these, and only once.
    items.retain(|it| it.state() < AgentState::Idle && it.kind != AttentionKind::ChangedAnswer);
    items
}

/// The inbox speaks to a person, and some of its reasons say what "you" are to do.
fn describe(item: &Attention) -> String {
    let reason = match (item.kind, item.question) {
        (AttentionKind::SignOff, Some(question)) => {
            format!(
                "the seal waits for a person's answer to {}",
                excerpt(question.id)
            )
        }
        (AttentionKind::Budget, _) => "the AFK budget is spent; only the user can give more".into(),
        (AttentionKind::Push, _) => "the push did not succeed; it needs the user's new GO".into(),
        _ => item.reason.clone(),
    };
    let reason = escape_controls(&reason);
    match item.question.and_then(|it| it.text(Name::Question)) {
        Some(question) => format!("{reason}:\n{}", reply::quoted(&question)),
        None => reason.into(),
    }
}

/// Holds the stop if this agent has left a workspace so that nobody can go on from it.
pub fn stop(event: &Event, conversation: &Conversation, memory: &Memory) -> Option<Reply> {
    // It was held once. To hold it again could trap an agent that cannot mend the fault.
    if event.stop_hook_active == Some(true) {
        return None;
    }
    let mut faults = Vec::new();
    for folder in &conversation.workspaces {
        faults.extend(stopping_faults(folder).unwrap_or_default());
    }
    // What a subagent has left behind falls to the main agent, but not while it is still at work.
    let is_to_mend = |agent: &str| {
        let is_main = event.hook_event_name == EventName::Stop && event.agent().is_empty();
        agent == event.agent() || (is_main && !conversation.is_subagent_at_work(agent, event))
    };
    faults.retain(|finding| {
        let author = memory.author_of(finding);
        author.is_some_and(|it| it.session == event.session_id && is_to_mend(&it.agent))
    });
    if faults.is_empty() {
        return None;
    }
    let lead = "your calls have left a workspace in a state from which the work cannot be resumed. \
                Mend this before you stop, or tell the user why you cannot.";
    let items = faults.iter().map(|it| reply::describe(it, &event.cwd));
    Some(Reply::block_stop(reply::message(lead, items)))
}

/// Whether a finding like this one can hold a stop.
pub fn may_hold_stop(finding: &Finding) -> bool {
    is_malformed_cursor(finding) || may_make_stuck(finding)
}

fn stopping_faults(folder: &Path) -> Option<Vec<Finding>> {
    let project = Project::open(layout::root_of(folder)?, false);
    let CheckedWorkspace { workspace, report } = project.check(folder, false)?;
    let items = held_up_by(&project, &workspace);
    let is_stuck = items.iter().any(|item| item.state() == AgentState::Stuck);
    let mut findings = advice::for_agent(report.findings, &workspace, &workspace);
    findings.retain(|finding| {
        is_malformed_cursor(finding) || (is_stuck && makes_stuck(finding, &workspace))
    });
    Some(findings)
}

fn is_malformed_cursor(finding: &Finding) -> bool {
    MALFORMED_CURSOR.contains(&finding.rule) && finding.severity == Severity::Error
}

fn may_make_stuck(finding: &Finding) -> bool {
    let name = finding.at.document.name();
    STUCK.contains(&finding.rule)
        || (matches!(name, STATE | QUESTIONS) && UNREADABLE.contains(&finding.rule))
        || (name == QUESTIONS && DAMAGED_QUESTION.contains(&finding.rule))
}

fn makes_stuck(finding: &Finding, workspace: &Workspace) -> bool {
    if !may_make_stuck(finding) || !DAMAGED_QUESTION.contains(&finding.rule) {
        return may_make_stuck(finding);
    }
    let (Some(state), Some(file)) = (workspace.state(), workspace.questions()) else {
        return false;
    };
    let questions = workspace.question_list();
    let holds_up = |question: &&Question| {
        state.is_paused_on(question.id) || question.unknown_gate_that_may_block().is_some()
    };
    let mut texts = questions
        .iter()
        .filter(holds_up)
        .flat_map(Question::extents);
    questions.damaged_blocking_question().is_some()
        || texts.any(|text| file.at(text).span.covers(finding.at.span))
}
