//! The guards: rules about a change that an agent makes, and not about a text. Only the hook runs
//! them, so their advice is written for an agent.
//!
//! A guard's finding has the text from before the change as its related place.

mod limits;
mod marks;
mod questions;
mod revision;

pub use revision::{EarlierText, Revision, Tool};

use std::sync::Arc;

use super::finding::Finding;
use super::policy::Policy;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::workspace::layout::AFK;
use crate::workspace::{Document, Shared};

/// The guards that `revision` breaks, at the severities that `lsp.toml` gives them.
pub fn check_workspace(revision: &Revision, policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    questions::check(revision, &mut findings);
    marks::check(revision, &mut findings);
    limits::check_counters(revision, &mut findings);
    with_severities(findings, policy)
}

/// The same for a change to the shared files.
pub fn check_shared(
    before: &Shared,
    after: &Shared,
    earlier: &[EarlierText],
    policy: &Policy,
) -> Vec<Finding> {
    with_severities(limits::check_afk(before, after, earlier), policy)
}

/// Whether the `earlier` text of a file has a guarded value that the `present` one lacks or hides.
/// Later changes are then judged by that text too: `0`, `many`, `3` raises a counter.
///
/// If the change between them `broke_a_guard`, a value that is merely another counts as well, since
/// the agent is to put it back.
pub fn is_worth_keeping(
    earlier: &Arc<Document>,
    present: Option<&Arc<Document>>,
    broke_a_guard: bool,
) -> bool {
    match earlier.name() {
        QUESTIONS => questions::has_lost_something(earlier, present, broke_a_guard),
        STATE => limits::has_lost_a_counter(earlier, present),
        AFK => limits::has_lost_a_limit(earlier, present, broke_a_guard),
        _ => false,
    }
}

fn with_severities(findings: Vec<Finding>, policy: &Policy) -> Vec<Finding> {
    let findings = findings.into_iter();
    findings.filter_map(|it| policy.apply(it)).collect()
}
