//! Fences that hide what should be read.

use super::NONE;
use crate::support::{Project, check};

#[test]
fn an_open_fence_names_what_it_hides() {
    check(
        "
        //- ignore stale-readiness
        //- questions.md edit
        + ```text
          ^^^^^^^ warning stray-fence: never closed, so it hides the question `q-9`
        + ## q-9
        + status: open
        + gate: blocking
        //- state.md edit
        + ~~~
          ^^^ warning stray-fence: the field `afk_slices_remaining`
        + - afk_slices_remaining: 2
        //- tasks.md edit
        + ```
          ^^^ warning stray-fence: the slice `SLICE-003`
        + ## SLICE-003 List holds
        //- gates.md edit
        + ```
          ^^^ warning stray-fence: the gate `G1` and 1 more
        + - [ ] G1: held
        + - [ ] G2: freed
        //- spec.md edit
        + ```
          ^^^ warning stray-fence: the criterion `AC-004`
        + - AC-004: Holds are listed.
        //- brief.md
        AC-004 and SLICE-003 are only hidden, but AC-005 is nowhere.
                                                  ^^^^^^ warning undefined-id
        //- /specs/shelf/spec.md
        ### Requirement: Holds lapse
        A hold SHALL end.
        ```
        ^^^ warning stray-fence
        #### Scenario: old
        - AC-003: WHEN it is old THEN it ends
        ",
    );
}

#[test]
fn a_fence_that_borrows_the_end_of_the_next_block_is_open_too() {
    check(
        "
        //- questions.md edit
        + ```text
          ^^^^^^^ warning stray-fence: `q-9`
        + ## q-9
        + status: open
        + ```sh
        + ls
        + ```
        ",
    );
}

#[test]
fn the_next_block_may_have_a_bare_fence() {
    check(
        "
        //- questions.md edit
        + ```text
          ^^^^^^^ warning stray-fence: `q-9`
        + ## q-9
        + status: open
        + ```
        + ls
        + ```
        ",
    );
}

#[test]
fn examples_and_open_fences_that_hide_nothing_are_silent() {
    check(
        "
        //- questions.md edit
        + ````markdown
        + ## q-9
        + ```sh
        + ```
        + ````
        + ```yaml
        + status: 200
        //- state.md edit
        + ```
        + Status: 200 OK
        //- brief.md
        ```
        ## SLICE-003 Not in its own file
        ",
    );
}

#[test]
fn a_fence_around_the_file_is_one_finding_with_a_fix() {
    for inner in ["", "```sh\nls\n```\n", "```\nls\n```\n"] {
        let project = Project::new("");
        let sound = project.read("questions.md") + inner;
        project.write("questions.md", format!("```markdown\n{sound}```\n"));
        assert_eq!(project.faults(&["--gate"]), ["stray-fence"], "{inner}");
        project.shows("questions.md", "stray-fence");
        assert_eq!(project.apply_every_fix("questions.md"), sound);
    }
}

#[test]
fn what_blocks_stays_and_points_to_the_fence() {
    for (fixture, name, code) in [
        ("", "state.md", "invalid-phase"),
        ("", "gates.md", "invalid-gate"),
        (
            "//- use table-pause",
            "questions.md",
            "awaiting-unknown-question",
        ),
    ] {
        let project = Project::new(fixture);
        project.write(name, format!("```\n{}", project.read(name)));
        let outcome = project
            .run(&["--check", "--gate"])
            .exits(1)
            .says("stray-fence")
            .says(&format!("error[{code}]"));
        outcome.says("close or remove that fence");
    }
}

#[test]
fn a_lowered_rule_hides_no_other() {
    let project = Project::new(
        "//- tasks.md edit\n+ ```\n+ ## SLICE-003 Later\n//- brief.md\nSee SLICE-003.",
    );
    project.write(
        "/lsp.toml",
        "[rules]\nstray-fence = \"off\"\nstale-readiness = \"off\"\n",
    );
    assert_eq!(project.faults(&[]), ["undefined-id"]);
    project.write("brief.md", "See the tasks.\n");
    assert_eq!(project.faults(&[]), NONE);
}
