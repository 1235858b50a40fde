//! What a hover says. The definitions of ids are tested with navigation.

use super::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, PLAIN, VSCODE};

impl Client<'_> {
    #[track_caller]
    pub(super) fn hover(&mut self, name: &str, needle: &str) -> String {
        self.look_up("hover", name, needle)["contents"]["value"]
            .as_str()
            .expect(needle)
            .into()
    }
}

#[test]
fn a_criterion_lists_the_slices_tests_and_evidence_that_cover_it() {
    let project =
        Project::new("//- evidence.md\n## EVID-001 Reserving works\nCovers AC-001–AC-002.");
    let mut client = project.client(PLAIN);
    let expected = [
        "AC-002, acceptance criterion",
        "- AC-002: Reserving a held packet is refused and names the day the hold ends. (REQ-001)",
        "Slices:\n\nSLICE-001 Reserve a packet",
        "Tests:\n\n- AC-002: `reserve_held` checks the refusal; a volunteer reads its wording.",
        "Evidence:\n\nEVID-001 Reserving works",
    ];
    assert_eq!(client.hover("gates.md", "AC-002"), expected.join("\n\n"));
    assert!(
        client
            .hover("spec.md", "AC-003")
            .ends_with("Evidence: none")
    );
    assert_eq!(
        client.look_up("hover", "spec.md", "AC-003")["contents"]["kind"],
        "plaintext"
    );
}

#[test]
fn a_question_shows_its_answer_or_its_options() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let closed = client.hover("decisions.md", "q-2026-03-02-001");
    assert!(
        closed.contains("question: How long does a hold last?")
            && closed.contains("answer: Seven days.")
    );
    assert!(
        client
            .hover(STATE, HOLDER)
            .contains("option: A note on the shed board (recommended)\noption: An email")
    );
}

#[test]
fn a_phase_ticks_off_its_sections_and_gives_its_resume_command() {
    let project = Project::new("//- plan.md\n# Plan");
    let text = project.client(VSCODE).hover(STATE, "| $0build |");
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
    let mut client = project.client(VSCODE);
    for (name, needle, title) in [
        (STATE, "AFK slices", "afk_slices_remaining"),
        (STATE, "Next step", "next_action"),
        (QUESTIONS, "proposed", "proposed"),
        ("/AFK", "max_slices", "max_slices"),
        ("/lsp.toml", "budget", "over-budget"),
    ] {
        let text = client.hover(name, needle);
        assert!(
            text.starts_with(&format!("**{title}")) && text.split("\n\n").count() > 1,
            "{text}"
        );
    }
    assert!(client.look_up("hover", "brief.md", "seed").is_null());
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
    let mut client = project.client(VSCODE);
    for (name, needle) in [
        ("plan.md", "DEC-001"),
        ("plan.md", "q-1"),
        ("/ACTIVE", "seed"),
    ] {
        let text = client.hover(name, needle);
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
