//! `.devrites/lsp.toml`.

use crate::support::{Project, check};

#[test]
fn a_rule_takes_any_severity_or_none() {
    check(
        r#"
        //- /lsp.toml
        [rules]
        unknown-status = "error"
        duplicate-field = "hint"
        invalid-return = "information"
        invalid-afk-counter = "warning"
        invalid-active = "off"
        //- /ACTIVE
        ../x
        //- state.md edit
        - | status | running |
        + | status | runing |
                     ^^^^^^ error unknown-status
        + | schema | 3 |
          ^^^^^^^^^^^^^^ hint duplicate-field
        + | return_phase | prove |
                           ^^^^^ information invalid-return
        + | afk_slices_remaining | -1 |
                                   ^^ warning invalid-afk-counter
        "#,
    );
}

#[test]
fn the_summary_and_the_json_name_what_was_lowered() {
    let project =
        Project::new("//- /lsp.toml\n[rules]\nstub-section = 'off'\nunknown-status = 'error'");
    project
        .run(&["--check"])
        .says("Lowered by lsp.toml: stub-section.")
        .never_says("unknown-status");
    assert_eq!(
        project.run(&["--check", "--format", "json"]).json()["lowered"],
        serde_json::json!(["stub-section"])
    );
}

#[test]
fn a_gate_rule_held_at_warning_counts_as_lowered_under_the_gate() {
    let project =
        Project::new("//- use table-pause\n//- /lsp.toml\n[rules]\nopen-question = 'warning'");
    project.run(&["--check"]).exits(0).never_says("Lowered");
    project
        .run(&["--check", "--gate"])
        .exits(0)
        .says("Lowered by lsp.toml: open-question.");
}

#[test]
fn an_unknown_code_or_level_is_an_error_at_its_line() {
    check(
        r#"
        //- /lsp.toml
        gate = true
        ^^^^ error invalid-config: `[rules]`
        [rules]
        stub-sectoin = "off"
        ^^^^^^^^^^^^ error invalid-config: did you mean `stub-section`?
        over-budget = "quiet"
                      ^^^^^^^ error invalid-config: is not a level
        task-graph = false
                     ^^^^^ error invalid-config: is not a level
        "#,
    );
}

#[test]
fn broken_toml_is_an_error_and_tunes_nothing() {
    let project = Project::new(
        "//- /AFK\nmode: x\n//- /lsp.toml\n[rules]\ninvalid-afk-config = 'off'\nover-budget = off",
    );
    assert_eq!(
        project.faults(&[]),
        ["invalid-afk-config", "invalid-config"]
    );
}

#[test]
fn what_means_unchecked_cannot_be_lowered() {
    check(
        r#"
        //- /lsp.toml
        [rules]
        unreadable-file = "off"
                          ^^^^^ error invalid-config: cannot be lowered
        missing-state = "warning"
                        ^^^^^^^^^ error invalid-config: cannot be lowered
        invalid-phase = "hint"
                        ^^^^^^ error invalid-config: cannot be lowered
        invalid-config = "off"
                         ^^^^^ error invalid-config: cannot be lowered
        //- /work/compost/state.md
        phase: nope
               ^^^^ error invalid-phase
        "#,
    );
}

#[test]
fn the_file_may_be_saved_by_a_windows_editor() {
    let project = Project::new("//- /AFK\nmode: x");
    project.write(
        "/lsp.toml",
        "\u{feff}[rules]\r\ninvalid-afk-config = \"off\"\r\n",
    );
    project.run(&["--check"]).exits(0);
}

#[test]
fn tuning_never_loosens_what_resolving_refuses() {
    let project = Project::new("//- /lsp.toml\n[rules]\nawaiting-without-question = 'off'");
    project.replace("state.md", "running", "awaiting_human");
    project.run(&["--check"]).exits(0);
    project.run(&["resolve", "q-2026-03-04-001", "No"]).exits(6);
}
