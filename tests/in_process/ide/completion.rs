//! Completion, context by context.

use devrites_lsp::in_process::{self, Offer};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;

const BATCH: &str = "answers.batch";

fn project() -> Project {
    Project::new(&format!(
        "{PAUSED}\n//- /AFK\n//- /lsp.toml\n[rules]\n//- {BATCH}\n//- /work/beds/state.md"
    ))
}

/// The items after typing `line` at the end of the file, which is then put back as it was. A
/// `$0` in it marks the cursor, which is otherwise at its end.
fn complete(project: &Project, name: &str, line: &str) -> Vec<Offer> {
    let before = project.read(name);
    let cursor = before.len() + line.find("$0").unwrap_or(line.len());
    project.write(name, format!("{before}{}", line.replace("$0", "")));
    let offers = in_process::completions(&project.path(name), cursor);
    project.write(name, before);
    offers
}

fn offered(project: &Project, name: &str, line: &str) -> Vec<String> {
    let offers = complete(project, name, line);
    offers.into_iter().map(|offer| offer.label).collect()
}

/// What stands at the end of the file after typing `line` and taking the item with this `label`.
#[track_caller]
fn accept(project: &Project, name: &str, line: &str, label: &str) -> String {
    let offers = complete(project, name, line);
    let Some(offer) = offers.iter().find(|offer| offer.label == label) else {
        panic!(
            "no {label} after {line:?}, but {:?}",
            offered(project, name, line)
        );
    };
    offer.result.as_ref().unwrap()[project.read(name).len()..].into()
}

#[test]
fn each_context_completes_to_a_sound_line() {
    let project = project();
    project.write("/ACTIVE", "");
    for (name, typed, label, result) in [
        (STATE, "| ret", "return_phase", "| return_phase | "),
        (
            STATE,
            "- AFK",
            "AFK slices remaining",
            "- AFK slices remaining: ",
        ),
        (STATE, "| phase | pr", "prove", "| phase | prove"),
        (
            STATE,
            "- Status:",
            "awaiting_human",
            "- Status: awaiting_human",
        ),
        (STATE, "- qid: q-2026-", ADVISORY, "- qid: q-2026-03-05-002"),
        (
            STATE,
            "| active_slice | ",
            "SLICE-002",
            "| active_slice | SLICE-002",
        ),
        (
            STATE,
            "| sequence_parent | ",
            "beds",
            "| sequence_parent | beds",
        ),
        (QUESTIONS, "sup", "supersedes", "supersedes: "),
        (QUESTIONS, "gate: ", "validating", "gate: validating"),
        (QUESTIONS, "status:", "open", "status: open"),
        (QUESTIONS, "slice: S", "SLICE-001", "slice: SLICE-001"),
        (
            QUESTIONS,
            "## q-",
            "q-2026-03-05-003",
            "## q-2026-03-05-003",
        ),
        ("tasks.md", "## ", "SLICE-003", "## SLICE-003"),
        (
            "tasks.md",
            "## SLICE-003 Sow\nDependencies: SLICE-001, ",
            "SLICE-002",
            "## SLICE-003 Sow\nDependencies: SLICE-001, SLICE-002",
        ),
        ("plan.md", "🌱 (ac-", "AC-003", "🌱 (AC-003"),
        ("plan.md", "See q-2026-03-0", HOLDER, "See q-2026-03-05-001"),
        ("spec.md", "- AC-", "AC-004", "- AC-004"),
        (BATCH, "q-", HOLDER, "q-2026-03-05-001: "),
        (BATCH, "--drop ", ADVISORY, "--drop q-2026-03-05-002: "),
        ("/AFK", "max", "max_slices", "max_slices: "),
        (
            "/AFK",
            "allow_gates: ",
            "advisory",
            "allow_gates: [advisory]",
        ),
        (
            "/AFK",
            "allow_gates: [advisory, ",
            "validating",
            "allow_gates: [advisory, validating",
        ),
        ("/lsp.toml", "over-", "over-budget", "over-budget = "),
        (
            "/lsp.toml",
            "over-budget =",
            "\"off\"",
            "over-budget = \"off\"",
        ),
        ("/ACTIVE", "seed-", "seed-swap", "seed-swap"),
    ] {
        assert_eq!(accept(&project, name, typed, label), result);
    }
}

#[test]
fn only_what_fits_is_offered() {
    let project = project();
    for (name, typed, labels) in [
        (BATCH, "", &[HOLDER, ADVISORY][..]),
        (BATCH, "q-2026-03-05-001: ", &[]),
        (QUESTIONS, "supersedes: ", &["q-2026-03-02-001"]),
        ("plan.md", "See AC-", &["AC-001", "AC-002", "AC-003"]),
        ("plan.md", "A well-", &[]),
        ("plan.md", "Note:", &[]),
        ("plan.md", "```\nAC-", &[]),
    ] {
        assert_eq!(offered(&project, name, typed), labels, "after {typed:?}");
    }
    assert!(!offered(&project, STATE, "| ").contains(&"phase".into()));
}

#[test]
fn an_item_replaces_the_whole_id_or_value_at_the_cursor_and_no_other_word() {
    let project = project();
    for (name, typed, label, result) in [
        ("plan.md", "See AC-$0001", "AC-002", "See AC-002"),
        ("plan.md", "🌱 A$0C-001.", "AC-002", "🌱 AC-002."),
        ("plan.md", "ac-0$007-AC-003", "AC-002", "AC-002-AC-003"),
        (
            "plan.md",
            "q-2026-$003-09-001-ish",
            HOLDER,
            "q-2026-03-05-001-ish",
        ),
        ("plan.md", "See AC-$0first", "AC-002", "See AC-002first"),
        ("plan.md", "See $0first", "AC-002", "See AC-002first"),
        (STATE, "| phase | b$0ulid |", "prove", "| phase | prove |"),
        (
            STATE,
            "| active_slice | $0SLICE-009 |",
            "none",
            "| active_slice | none |",
        ),
        (QUESTIONS, "gate: $0blocking", "advisory", "gate: advisory"),
        (QUESTIONS, "s$0tatus: open", "slice", "slice: open"),
        (
            BATCH,
            "q-$02026-03-05-002: Yes",
            HOLDER,
            "q-2026-03-05-001: Yes",
        ),
    ] {
        assert_eq!(accept(&project, name, typed, label), result, "in {typed:?}");
    }
}

/// An editor gives Enter to the list for as long as one is open.
#[test]
fn nothing_is_offered_after_a_word_that_is_complete() {
    let project = project();
    for (name, typed) in [
        ("plan.md", "See AC-001"),
        ("plan.md", "(q-2026-03-05-001$0)"),
        ("tasks.md", "Dependencies: SLICE-001"),
        ("tasks.md", "Dependencies: none"),
        ("tasks.md", "## SLICE-003"),
        (QUESTIONS, "status: open"),
    ] {
        assert_eq!(offered(&project, name, typed), [""; 0], "after {typed:?}");
    }
    assert_eq!(
        accept(&project, "plan.md", "See ac-001", "AC-001"),
        "See AC-001"
    );
}

#[test]
fn a_slice_or_a_question_is_not_offered_to_itself() {
    let project = project();
    for (name, typed, labels) in [
        ("tasks.md", "Dependencies: ", &["SLICE-001", "none"][..]),
        (
            "tasks.md",
            "## SLICE-003 Sow\nDependencies: $0\n## SLICE-004 Reap\n",
            &["SLICE-001", "SLICE-002", "SLICE-004", "none"],
        ),
        (
            QUESTIONS,
            "\n## q-9\nstatus: dropped\nsupersedes: ",
            &["q-2026-03-02-001"],
        ),
    ] {
        assert_eq!(offered(&project, name, typed), labels, "after {typed:?}");
    }
}
