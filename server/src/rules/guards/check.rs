//! Running the guards.

use super::revision::Revision;
use super::{counters, questions};
use crate::rules::finding::Finding;
use crate::rules::policy::Policy;

/// The guards that `revision` breaks, at the severities that `lsp.toml` gives them.
pub fn check(revision: &Revision, policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    questions::check(revision, &mut findings);
    counters::check(revision, &mut findings);
    findings
        .into_iter()
        .filter_map(|finding| policy.apply(finding))
        .collect()
}
