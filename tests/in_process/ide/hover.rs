//! What a hover says.

use devrites_lsp::in_process;

use super::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;

#[track_caller]
fn card(project: &Project, name: &str, needle: &str, as_markdown: bool) -> Option<String> {
    in_process::hover(
        &project.path(name),
        project.offset(name, needle),
        as_markdown,
    )
}

#[track_caller]
fn hover(project: &Project, name: &str, needle: &str) -> String {
    card(project, name, needle, true).expect(needle)
}

#[test]
fn a_criterion_lists_the_slices_tests_and_evidence_that_cover_it() {
    let project =
        Project::new("//- evidence.md\n## EVID-001 Reserving works\nCovers AC-001–AC-002.");
    let expected = [
        "AC-002, acceptance criterion",
        "- AC-002: Reserving a held packet is refused and names the day the hold ends. (REQ-001)",
        "Slices:\n\nSLICE-001 Reserve a packet",
        "Tests:\n\n- AC-002: `reserve_held` checks the refusal; a volunteer reads its wording.",
        "Evidence:\n\nEVID-001 Reserving works",
    ];
    assert_eq!(
        card(&project, "gates.md", "AC-002", false).unwrap(),
        expected.join("\n\n")
    );
    assert!(
        card(&project, "spec.md", "AC-003", false)
            .unwrap()
            .ends_with("Evidence: none")
    );
}

#[test]
fn a_question_shows_its_answer_or_its_options() {
    let project = Project::new(PAUSED);
    let closed = hover(&project, "decisions.md", "q-2026-03-02-001");
    assert!(
        closed.contains("question: How long does a hold last?")
            && closed.contains("answer: Seven days.")
    );
    assert!(
        hover(&project, STATE, HOLDER)
            .contains("option: A note on the shed board (recommended)\noption: An email")
    );
}

#[test]
fn a_phase_ticks_off_its_sections_and_gives_its_resume_command() {
    let project = Project::new("//- plan.md\n# Plan");
    let text = hover(&project, STATE, "| $0build |");
    for part in [
        "**Phase build**",
        "- ✓ spec (spec.md)",
        "- ✗ plan (plan.md)",
        "`/rite-build",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("evidence.md"), "{text}");
}

#[test]
fn a_key_says_what_it_means() {
    let project = Project::new(
        "//- use bullet-pause\n//- /AFK\nmax_slices: 3\n//- /lsp.toml\n[rules]\nover-budget = \"off\"",
    );
    for (name, needle, title) in [
        (STATE, "AFK slices", "afk_slices_remaining"),
        (STATE, "Next step", "next_action"),
        (QUESTIONS, "proposed", "proposed"),
        ("/AFK", "max_slices", "max_slices"),
        ("/lsp.toml", "budget", "over-budget"),
    ] {
        let text = hover(&project, name, needle);
        assert!(
            text.starts_with(&format!("**{title}")) && text.split("\n\n").count() > 1,
            "{text}"
        );
    }
    assert!(card(&project, "brief.md", "seed", true).is_none());
}

#[test]
fn the_users_text_stays_text() {
    let markup = "[run](command:x) <img src=x> ````` \u{1b}[31m";
    let project = Project::new(&format!(
        "//- plan.md\nDEC-001 q-1\n//- questions.md\n## q-1\nquestion: {markup}"
    ));
    project.write(
        "decisions.md",
        format!("## DEC-001 {markup}\n```\n[run](command:x)\n```\n"),
    );
    project.write(STATE, format!("- Phase: {markup}\n"));
    for (name, needle) in [
        ("plan.md", "DEC-001"),
        ("plan.md", "q-1"),
        ("/ACTIVE", "seed"),
    ] {
        let text = hover(&project, name, needle);
        let [ours, theirs, rest] = text.split("\n``````").collect::<Vec<_>>()[..] else {
            panic!("{text}")
        };
        assert!(
            !ours.contains("run") && theirs.contains("[run](command:x) <img") && rest.is_empty(),
            "{text}"
        );
        assert!(!text.contains('\u{1b}'));
    }
}
