//! The Requirement grammar, and deltas against a capability's spec.

use super::{NONE, in_phase};
use crate::support::{Project, check};

fn requirement(name: &str, days: u8) -> String {
    format!(
        "### Requirement: {name}\nA hold SHALL end after {days} days.\n\
         #### Scenario: an old hold\n- [ ] AC-003: **WHEN** it is older\n  **THEN** the packet is free\n"
    )
}

/// The findings about a feature spec with `delta`, whose capability has "Holds lapse" after 7 days.
fn judged(phase: &str, capability: &str, delta: &str) -> Vec<String> {
    let project = Project::new(&in_phase(phase));
    project.write(
        &format!("/specs/{capability}/spec.md"),
        requirement("Holds lapse", 7).replace("[ ]", "[x]"),
    );
    project.write("spec.md", delta);
    project.write("/lsp.toml", "[rules]\nuntraced-acceptance = 'off'");
    project.faults(&[".devrites/work/seed-swap/spec.md"])
}

#[test]
fn each_kind_of_delta_before_and_after_polish() {
    for (kind, name, days, conflicts) in [
        ("ADDED", "Holds are listed", 7, false),
        ("ADDED", "Holds lapse", 7, false),
        ("ADDED", "Holds lapse", 10, true),
        ("MODIFIED", "Holds lapse", 10, false),
        ("MODIFIED", "holds lapse", 10, true),
        ("REMOVED", "Holds lapse", 7, false),
        ("REMOVED", "Holds are listed", 7, true),
    ] {
        let delta = format!(
            "## {kind} Requirements — capability: shelf\n{}",
            requirement(name, days)
        );
        let expected = Vec::from_iter(conflicts.then_some("delta-conflict"));
        for phase in ["spec", "prove"] {
            assert_eq!(judged(phase, "shelf", &delta), expected, "{phase}: {delta}");
        }
        for phase in ["polish", "done"] {
            assert_eq!(judged(phase, "shelf", &delta), NONE, "{phase}: {delta}");
        }
    }
}

#[test]
fn a_block_under_no_delta_heading_is_added_to_the_capability_of_the_slug() {
    assert_eq!(
        judged("spec", "seed-swap", &requirement("Holds lapse", 10)),
        ["delta-conflict"]
    );
    assert_eq!(
        judged("spec", "shelf", &requirement("Holds lapse", 10)),
        NONE
    );
}

#[test]
fn a_removed_block_needs_only_a_reason_and_a_near_name_is_suggested() {
    check(
        "
        //- ignore stale-readiness
        //- /specs/shelf/spec.md
        ### Requirement: Holds are kept
        A hold MUST last.
        #### Scenario: an old hold
        - AC-001: WHEN it is old THEN it stands
        //- spec.md edit
        + ## REMOVED Requirements — capability: shelf
        + ### Requirement: Holds are kep
                           ^^^^^^^^^^^^^ warning delta-conflict: did you mean `Holds are kept`?
        + Holds now lapse.
        + ## REMOVED Requirements — capability: ../work
                                                ^^^^^^^ warning invalid-requirement: outside
        + ### Requirement: Anything
        + Gone.
        ",
    );
}

#[test]
fn each_breach_of_the_grammar_is_reported() {
    check(
        "
        //- /specs/shelf/spec.md
        ### Requirement: Holds lapse
                         ^^^^^^^^^^^ warning invalid-requirement: no SHALL or MUST
        A hold shall end.
        #### Scenario: an old hold
                       ^^^^^^^^^^^ warning invalid-requirement: no WHEN and no AC id
        - When it is old THEN it is free
        ### Requirement: Holds MUST be listed
                         ^^^^^^^^^^^^^^^^^^^^ warning invalid-requirement: no scenario
        ### Requirement: Holds lapse
                         ^^^^^^^^^^^ warning invalid-requirement: two requirements
        It MUST.
        ### Scenario: too high
        ^^^^^^^^^^^^^^^^^^^^^^ warning invalid-requirement: level-4
        ### Requirement:
        ^^^^^^^^^^^^^^^^ warning invalid-requirement: no name
        It MUST.
        #### Scenario: fine
        - AC-001: WHEN a THEN b
        ```
        ### Requirement: an example
        ```
        ",
    );
}

#[test]
fn specs_are_checked_with_no_workspace() {
    let project = Project::empty();
    for text in [
        requirement("Holds lapse", 7),
        format!(
            "\u{feff}{}",
            requirement("Holds lapse", 7).replace('\n', "\r\n")
        ),
    ] {
        project.write("/specs/shelf/spec.md", &text);
        project
            .run(&["--check", "--deny-warnings"])
            .exits(0)
            .says("0 workspaces (1 file)");
        project.write("/specs/shelf/spec.md", text.replace("SHALL", "may"));
        project
            .run(&["--check", "--gate"])
            .exits(0)
            .says("warning[invalid-requirement]");
        project.run(&["--check", "--deny-warnings"]).exits(1);
    }
}

#[test]
fn a_near_miss_of_a_heading_is_one_finding() {
    for (sound, slip, cause) in [
        ("### Requirement:", "###Requirement:", "no plain space"),
        ("### Requirement:", "## Requirement:", "level-3"),
        ("### Requirement:", "#### Requirement:", "level-3"),
        ("### Requirement: ", "### Requirement：", "full-width"),
        ("### Requirement:", "### **Requirement:**", "stands before"),
        ("#### Scenario:", "####Scenario:", "no plain space"),
        ("#### Scenario: ", "#### Scenario：", "full-width"),
        ("## ADDED", "##ADDED", "level-2"),
    ] {
        let project = Project::new("");
        let text = format!("## ADDED Requirements\n{}", requirement("Holds lapse", 7));
        project.write("/specs/shelf/spec.md", text.replace(sound, slip));
        assert_eq!(project.faults(&[]), ["invalid-requirement"], "{slip}");
        project.run(&["--check"]).says(cause);
    }
    check(
        "//- /specs/shelf/spec.md\n# Requirement: the shelf\n## Requirements: in short\n#requirement\nHolds end.",
    );
}

#[test]
fn every_form_of_scenario_is_sound_and_keywords_need_no_blanks_in_chinese() {
    check(
        "
        //- /specs/shelf/spec.md
        ### Requirement: 预留到期
        预留SHALL在七天后结束。
        #### Scenario: 过期
        - AC-001: 当WHEN预留过期THEN释放种子
        #### Scenario: held
        - AC-002: WHILE a hold lasts the shelf SHALL show it
        #### Scenario: lost
        - AC-003: IF the clock is wrong THEN the hold stays
        #### Scenario: half
                       ^^^^ warning invalid-requirement: has no THEN
        - AC-003: IF the MARSHALL is away
        ",
    );
}

#[test]
fn only_an_added_requirement_may_name_a_capability_without_a_spec() {
    let blocks =
        requirement("Holds lapse", 7) + &requirement("Other", 7).replace("AC-003", "AC-004");
    let delta = |heading: &str| format!("## {heading}\n{blocks}");
    for heading in [
        "MODIFIED Requirements — capability: shelve",
        "REMOVED Requirements (capability: shelve)",
        "MODIFIED Requirements",
    ] {
        assert_eq!(
            judged("spec", "shelf", &delta(heading)),
            ["delta-conflict"],
            "{heading}"
        );
        assert_eq!(
            judged("polish", "shelf", &delta(heading)),
            NONE,
            "{heading}"
        );
    }
    assert_eq!(
        judged(
            "spec",
            "shelf",
            &delta("ADDED Requirements — capability: bench")
        ),
        NONE
    );

    let project = Project::new("//- /specs/shelf/spec.md\nHolds.");
    project.write(
        "spec.md",
        delta("MODIFIED Requirements (capability: `shelve`)"),
    );
    project.run(&["--check"]).says("did you mean `shelf`?");
    project.write("/specs/shelve/spec.md", b"\xff");
    project
        .run(&["--check"])
        .says("unreadable-file")
        .never_says("delta-conflict");
}

#[test]
fn the_capability_may_stand_in_brackets() {
    let delta = |name| {
        format!(
            "## MODIFIED Requirements (capability: shelf)\n{}",
            requirement(name, 10)
        )
    };
    assert_eq!(judged("spec", "shelf", &delta("Holds lapse")), NONE);
    assert_eq!(
        judged("spec", "shelf", &delta("Holds end")),
        ["delta-conflict"]
    );
}
