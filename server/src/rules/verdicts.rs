//! Verdicts that the rest of the workspace contradicts. No engine reads a verdict.

use std::sync::Arc;

use super::catalog::{ADVERSE_VERDICT, CONTRADICTED_SEAL};
use super::context::{RuleContext, phase_location};
use super::finding::Finding;
use super::traceability::{defined_criteria, named_ids};
use crate::markdown::{Heading, checkbox, prose_lines};
use crate::model::artifact::{DECISION_COVERAGE, ENG_REVIEW, SEAL};
use crate::model::ids::Family;
use crate::model::verdict::{Verdict, find_needs_work};
use crate::model::{Key, Phase};
use crate::text::{contains_any, excerpt, listed, strip_prefix_any_case};
use crate::workspace::{Document, Location};

const SEAL_HELP: &str = "prove or close it, or change the verdict to NO-GO";

/// How a bullet under `Blockers` starts if it blocks nothing.
const CLOSED_BLOCKER_STARTS: [&str; 8] = [
    "none", "no ", "no.", "n/a", "resolved", "closed", "[x]", "~~",
];

/// A review before the build, whose verdict may ask for more work.
struct Review {
    file: &'static str,
    key: &'static str,
    /// The first phase that presumes a pass.
    passed_from: Phase,
    help: &'static str,
}

const REVIEWS: [Review; 2] = [
    Review {
        file: DECISION_COVERAGE,
        key: "Decision coverage",
        passed_from: Phase::Temper,
        help: "run /rite-clarify",
    },
    Review {
        file: ENG_REVIEW,
        key: "Implementation readiness",
        passed_from: Phase::Build,
        help: "run /rite-vet",
    },
];

pub(super) fn check_seal(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Seal) {
        return;
    }
    let Some(seal) = context.workspace.filled(SEAL) else {
        return;
    };
    let Some((Verdict::Go, verdict)) = Verdict::find(seal.text()) else {
        return;
    };
    let mut section = "";
    for line in prose_lines(seal.text()) {
        if let Some(heading) = Heading::parse(line)
            && heading.level <= 2
        {
            section = heading.title;
        } else if let Some(problem) = contradiction(section, line) {
            let finding =
                Finding::new(&CONTRADICTED_SEAL, seal.at(line.trim()), problem, SEAL_HELP);
            findings.push(finding.with_related(seal.at(verdict), "the verdict"));
        }
    }
    findings.extend(unnamed_criteria(context, seal, verdict));
}

/// How `line`, in the section with this `title`, contradicts a GO.
fn contradiction(title: &str, line: &str) -> Option<&'static str> {
    if strip_prefix_any_case(title, "Acceptance criteria").is_some() {
        let (is_ticked, _) = checkbox(line)?;
        return (!is_ticked).then_some("the verdict is GO, but this criterion is not ticked");
    }
    // The newer heading `Blockers / Follow-ups` also lists what blocks nothing.
    if title.eq_ignore_ascii_case("Blockers") && is_open_blocker(line) {
        return Some("the verdict is GO, but this blocker is still listed");
    }
    None
}

fn is_open_blocker(line: &str) -> bool {
    let Some(("-" | "*" | "+", item)) = line.split_once(char::is_whitespace) else {
        return false;
    };
    let item = item.trim_start_matches([' ', '*', '_', '`', '(']);
    let is_closed = |start: &&str| strip_prefix_any_case(item, start).is_some();
    item.contains(char::is_alphanumeric)
        && !item.eq_ignore_ascii_case("no")
        && !CLOSED_BLOCKER_STARTS.iter().any(is_closed)
}

fn unnamed_criteria(context: &RuleContext, seal: &Arc<Document>, verdict: &str) -> Option<Finding> {
    let named = named_ids(seal, Family::Criterion);
    // A seal that names no criterion at all has another layout, and says nothing about any.
    if named.is_empty() {
        return None;
    }
    let mut unnamed = defined_criteria(context);
    unnamed.retain(|&id, _| !named.contains(id));
    let (_, first) = unnamed.first_key_value()?;
    let ids = listed(unnamed.keys());
    let problem = format!("the verdict is GO, but the seal says nothing of {ids}");
    let finding = Finding::new(&CONTRADICTED_SEAL, seal.at(verdict), problem, SEAL_HELP);
    Some(finding.with_related(first.clone(), "defined here"))
}

pub(super) fn check_adverse(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    let adverse = |at: Location, help: &str| {
        let verdict = excerpt(at.text());
        let problem = format!(
            "the phase is `{}`, but this review said `{verdict}`",
            phase.name()
        );
        Finding::new(&ADVERSE_VERDICT, at, problem, help)
            .with_related(phase_location(state), "the phase")
    };
    if phase >= Phase::Ship
        && let Some(seal) = context.workspace.filled(SEAL)
        && let Some((Verdict::NoGo, verdict)) = Verdict::find(seal.text())
    {
        let help = "mend what it found, and run /rite-seal again";
        findings.push(adverse(seal.at(verdict), help));
    }

    // An agent that has stopped, or is on a detour, is not going on against the review.
    if state.get_set(Key::ReturnPhase).is_some()
        || state.status_is("blocked")
        || state.is_awaiting()
    {
        return;
    }
    for review in &REVIEWS {
        if phase >= review.passed_from
            && let Some(document) = context.workspace.document(review.file)
            && contains_any(document.text(), &["EEDS", "eeds"])
            && let Some(verdict) = find_needs_work(document.text(), review.key)
        {
            findings.push(adverse(document.at(verdict), review.help));
        }
    }
}
