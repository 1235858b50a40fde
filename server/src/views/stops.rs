//! Why an agent has ended its turn, though no question holds it up and its files are sound.

use jiff::Timestamp;

use super::kind::AttentionKind;
use super::plan::ProofCounts;
use super::situation::{SILENCE, Situation};
use crate::model::artifact::{GATES, SEAL, SHIP};
use crate::model::stops::{
    abandoned_gates, failed_push, is_plan_approved, last_resolved, means_a_stop,
};
use crate::model::time::SAME_WRITE;
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase};
use crate::text::{counted, excerpt, rough_duration};
use crate::workspace::{Turn, TurnState};

/// A kind, and its reason in words.
type Stop = (AttentionKind, String);

/// The first way in which something has gone wrong or run out.
pub(super) fn why_stopped(situation: &Situation) -> Option<Stop> {
    blocked(situation)
        .or_else(|| changed_answer(situation))
        .or_else(|| no_go(situation))
        .or_else(|| push(situation))
        .or_else(|| abandoned_gate(situation))
        .or_else(|| budget(situation))
}

/// The first way in which the agent has done what it was asked to, or has fallen silent.
pub(super) fn why_idle(situation: &Situation) -> Option<Stop> {
    if situation
        .turn()
        .is_some_and(|turn| turn.state == TurnState::Working)
    {
        return None;
    }
    ship(situation)
        .or_else(|| approve_plan(situation))
        .or_else(|| built(situation))
        .or_else(|| answered(situation))
        .or_else(|| turn_ended(situation))
        .or_else(|| silent(situation))
}

/// The one stop that no file records.
pub(super) fn prompt(situation: &Situation) -> Option<Stop> {
    let TurnState::Prompt(what) = &situation.turn()?.state else {
        return None;
    };
    Some((
        AttentionKind::Prompt,
        format!("the agent's host waits for {what}"),
    ))
}

pub(super) fn blocked(situation: &Situation) -> Option<Stop> {
    let status = situation.workspace.state()?.value(Key::Status)?;
    if !means_a_stop(status) {
        return None;
    }
    let reason = format!("the status is {status}");
    Some((AttentionKind::Blocked, with_remark(situation, reason)))
}

pub(super) fn changed_answer(situation: &Situation) -> Option<Stop> {
    let changed = situation.workspace.unapplied_answers();
    let first = changed.first()?.describe();
    let reason = match changed.len() - 1 {
        0 => format!("{first}, and the agent has not dealt with that"),
        more => format!("{first}; the agent has not dealt with that, nor with {more} more"),
    };
    Some((AttentionKind::ChangedAnswer, reason))
}

/// Autocomplete repairs a NO-GO by itself, and asks if it cannot.
pub(super) fn no_go(situation: &Situation) -> Option<Stop> {
    let is_no_go = situation.workspace.standing_verdict() == Some(Verdict::NoGo);
    if !is_no_go || situation.shared.is_autocompleting() {
        return None;
    }
    let reason = format!("the verdict in {SEAL} is NO-GO");
    Some((AttentionKind::NoGo, with_remark(situation, reason)))
}

fn push(situation: &Situation) -> Option<Stop> {
    let outcome = failed_push(situation.workspace.document(SHIP)?.scan())?;
    let reason = format!("the push needs a new GO from you: {SHIP} says \"{outcome}\"");
    Some((AttentionKind::Push, reason))
}

fn abandoned_gate(situation: &Situation) -> Option<Stop> {
    let abandoned = abandoned_gates(situation.workspace.document(GATES)?.scan());
    let first = abandoned.first()?;
    let mut reason = match first.split_once(char::is_whitespace) {
        Some((id, why)) => format!("the agent has given up on gate {id}: {}", why.trim()),
        None => format!("the agent has given up on gate {first}"),
    };
    if abandoned.len() > 1 {
        reason += &format!(" (and on {} more in {GATES})", abandoned.len() - 1);
    }
    Some((AttentionKind::AbandonedGate, reason))
}

pub(super) fn budget(situation: &Situation) -> Option<Stop> {
    let workspace = situation.workspace;
    if !workspace.is_budget_spent(situation.shared) {
        return None;
    }
    let state = workspace.state()?;
    let line = state
        .at(state.value(Key::AfkSlicesRemaining)?)
        .line_number();
    let left = match workspace.slice_progress() {
        Some(slices) => format!(" with {} left", counted(slices.unbuilt(), "slice")),
        None => String::new(),
    };
    let reason = format!(
        "the AFK budget is spent{left}; to go on, raise afk_slices_remaining on line {line} of \
         state.md"
    );
    Some((AttentionKind::Budget, reason))
}

fn ship(situation: &Situation) -> Option<Stop> {
    if !situation.workspace.is_sealed_with_go() {
        return None;
    }
    Some((AttentionKind::Ship, ship_reason(situation, None)))
}

/// The `proof` takes a check of the whole workspace, which a shell prompt cannot wait for.
pub(super) fn ship_reason(situation: &Situation, proof: Option<ProofCounts>) -> String {
    let mut reason = "the verdict is GO, and the work waits to be shipped".to_owned();
    if let Some(proof) = proof {
        reason += &format!(" ({})", proof.describe());
    }
    with_remark(situation, reason)
}

/// Autocomplete approves its own plan.
pub(super) fn approve_plan(situation: &Situation) -> Option<Stop> {
    let state = situation.workspace.state()?;
    let awaits_approval = state.phase() == Some(Phase::Plan)
        && situation.next_action().has_verb("vet")
        && !is_plan_approved(state.model)
        && !situation.shared.is_autocompleting();
    if !awaits_approval {
        return None;
    }
    let reason = "the plan awaits your approval: read plan.md, and tell the agent".into();
    Some((AttentionKind::ApprovePlan, reason))
}

/// Only autocomplete goes on from building to proving by itself.
fn built(situation: &Situation) -> Option<Stop> {
    let workspace = situation.workspace;
    if workspace.phase() != Some(Phase::Build) || situation.shared.is_autocompleting() {
        return None;
    }
    if workspace.slice_progress()?.unbuilt() > 0 {
        return None;
    }
    let reason = "every slice is built, and the work waits to be proven".into();
    Some((AttentionKind::Built, with_remark(situation, reason)))
}

fn answered(situation: &Situation) -> Option<Stop> {
    let question = situation.unread_answer()?;
    // The files cannot tell a turn of under a minute from none, but the hook can.
    let answered_at = last_resolved(situation.workspace.state()?.model)?.time;
    if situation.turn().and_then(Turn::seen_time) > answered_at {
        return None;
    }
    let (id, outcome) = (excerpt(question.id), question.outcome()?.as_str());
    let reason = format!("{id} is {outcome}, but the agent has not been restarted");
    Some((AttentionKind::Answered, reason))
}

fn turn_ended(situation: &Situation) -> Option<Stop> {
    let turn = situation.turn()?;
    let reason = match turn.state {
        TurnState::Ended => "the agent has ended its turn",
        TurnState::Abandoned => "the agent's host has gone in the middle of a turn",
        _ => return None,
    };
    // An agent in a host without the hook has taken over.
    let ended_at = Timestamp::try_from(turn.noted_at).ok()?;
    let last_change = situation.activity.last_change;
    if last_change.is_some_and(|time| time.duration_since(ended_at) > SAME_WRITE) {
        return None;
    }
    Some((
        AttentionKind::TurnEnded,
        with_remark(situation, reason.into()),
    ))
}

fn silent(situation: &Situation) -> Option<Stop> {
    if situation.silent_from()? > situation.now {
        return None;
    }
    // The reason is not worked out again while nothing changes, so it must not tell an age.
    let silence = rough_duration(SILENCE);
    let reason = format!("AFK is on, but the agent has written nothing for over {silence}");
    Some((AttentionKind::Silent, with_remark(situation, reason)))
}

/// `reason`, and then what the agent has said of it in the next action.
fn with_remark(situation: &Situation, reason: String) -> String {
    match situation.next_action().remark {
        Some(remark) => format!("{reason}; the agent says: {remark}"),
        None => reason,
    }
}
