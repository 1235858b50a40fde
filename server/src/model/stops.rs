//! The signs that an agent leaves in its files when it ends its turn. Most of them leave the status
//! `running`, and none is written by the engine, so each is read as it was meant.

use jiff::Timestamp;

use super::cursor_key::{AWAITING_HUMAN, STATUSES};
use super::{Key, State, time};
use crate::markdown::{MARKUP_CHARS, Scan, key_and_value, strip_list_marker};
use crate::text::{nearest, strip_prefix_any_case, words};

/// How a status starts if it says that the agent has stopped.
const STOP_WORDS: [&str; 16] = [
    "awaiting",
    "awaits",
    "blocked",
    "escalated",
    "failed",
    "halted",
    "hold",
    "needs",
    "parked",
    "paused",
    "stalled",
    "stopped",
    "stuck",
    "suspended",
    "waiting",
    "waits",
];

/// Whether `status` plainly means a stop or a pause, as `blocked (no key)`, `awaiting human` and
/// the typo `blokced` do.
pub fn means_a_stop(status: &str) -> bool {
    let mut parts = status.split(|c: char| !c.is_alphabetic());
    let first = parts.find(|word| !word.is_empty() && !word.eq_ignore_ascii_case("on"));
    let first = first.unwrap_or_default();
    if STOP_WORDS.iter().any(|it| it.eq_ignore_ascii_case(first)) {
        return true;
    }
    let known = STATUSES.into_iter().chain(["unblocked"]);
    matches!(nearest(status, known), Some(AWAITING_HUMAN | "blocked"))
}

/// Whether the cursor records that a person has approved the plan.
pub fn is_plan_approved(state: &State) -> bool {
    let value = state.value(Key::PlanApproved).unwrap_or_default();
    let first = words(value).next().unwrap_or_default().to_lowercase();
    let mut parts = value.split_whitespace();
    matches!(first.as_str(), "yes" | "true" | "approved")
        || parts.any(|part| time::split(part).is_some())
}

/// Whether the workspace is a successor that was planned while its parent still builds.
pub fn is_lookahead(state: &Scan) -> bool {
    let value = state.field("sequence_lookahead");
    value.is_some_and(|value| value.eq_ignore_ascii_case("yes"))
}

/// The line of the log that a resolve adds.
pub struct ResolvedLine<'a> {
    pub time: Option<Timestamp>,
    pub id: &'a str,
}

/// The last line of the log, if it ends in `resolved` and one more word.
pub fn last_resolved<'a>(state: &State<'a>) -> Option<ResolvedLine<'a>> {
    let lines = state.lines[state.log.clone()?].iter();
    let mut texts = lines.filter_map(|line| line.prose());
    let last = texts.rfind(|text| !text.trim().is_empty())?.trim();
    let last = strip_list_marker(last).unwrap_or(last).trim_start();
    let (_, after) = last.split_once("resolved ")?;
    Some(ResolvedLine {
        time: time::split(last).map(|(time, _)| time),
        id: words_and_dashes(after).next()?,
    })
}

fn words_and_dashes(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| c.is_whitespace() || ",;:()`".contains(c));
    let parts = parts.map(|part| part.trim_end_matches('.'));
    parts.filter(|part| !part.is_empty())
}

/// What `ship.md` says of its push, if that has failed or its outcome is unknown. A second attempt
/// may be appended, so the last line counts.
pub fn failed_push<'a>(ship: &Scan<'a>) -> Option<&'a str> {
    let mut last = None;
    for line in ship.without_bom().prose_lines() {
        if let Some((key, value)) = key_and_value(line)
            && key.trim_matches(MARKUP_CHARS).eq_ignore_ascii_case("push")
        {
            last = Some(value.trim_matches(MARKUP_CHARS).trim());
        }
    }
    let value = last?;
    let has_failed = |word| strip_prefix_any_case(value, word).is_some();
    (has_failed("failed") || has_failed("unknown")).then_some(value)
}

/// What follows each `ABANDON:` of `gates.md`: a gate's id and the reason. The engine wants the
/// line in one exact form, but the agent has given up however it is written.
pub fn abandoned_gates<'a>(gates: &Scan<'a>) -> Vec<&'a str> {
    let mut abandoned = Vec::new();
    for line in gates.without_bom().prose_lines() {
        if let Some((key, value)) = key_and_value(line)
            && key.trim_matches(MARKUP_CHARS) == "ABANDON"
        {
            abandoned.push(value);
        }
    }
    abandoned
}
