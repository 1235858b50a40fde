//! Sections that are stubs or absent, and files that cannot be read.

#[cfg(unix)]
use std::fs;

use super::{NONE, in_phase};
use crate::support::{Project, check};

const LARGEST_FILE: usize = 1 << 20;

#[test]
fn headings_blanks_and_frontmatter_are_a_stub() {
    check(
        "
        //- ignore stale-readiness
        //- plan.md
        # Plan
        ^^^^^^ error stub-section: requires the plan section

        ## Approach
           #tag
        //- spec.md
        ---
        ^^^ error stub-section
        title: Seed swap
        ---
        # Spec
        //- ignore undefined-id
        ",
    );
}

#[test]
fn a_stub_is_a_stub_however_it_is_saved() {
    for text in [
        "",
        "\n \t\n",
        "\u{feff}# Decisions",
        "---\r\nby: Ada\r\n---\r\n# Decisions\r\n",
        "--- \nby: Ada\n--- \n",
    ] {
        let project = Project::new("//- decision-coverage.md\nClear.");
        project.write("decisions.md", text);
        assert!(
            project.faults(&[]).contains(&"stub-section".into()),
            "{text:?}"
        );
    }
}

#[test]
fn anything_else_is_content() {
    for text in [
        "TODO",
        "<!-- later -->",
        "```\n# x\n```",
        "| Id | Decision |",
        "Decisions\n===",
        "---\nunclosed: yes",
    ] {
        let project = Project::new(&format!(
            "//- decisions.md\n# Decisions\n{text}\n## DEC-001\n## DEC-002"
        ));
        assert_eq!(project.faults(&[]), NONE, "{text:?}");
    }
}

#[test]
fn each_phase_requires_its_sections_and_those_before() {
    let required = [
        (&["frame"][..], 0),
        (&["spec", "clarify", "temper"], 1),
        (&["define", "plan"], 2),
        (&["vet", "build", "converge"], 4),
        (&["prove", "polish", "review", "seal", "ship", "done"], 5),
    ];
    let files = [
        "spec.md",
        "plan.md",
        "decisions.md",
        "tasks.md",
        "evidence.md",
    ];
    for (phase, count) in required
        .iter()
        .flat_map(|(phases, count)| phases.iter().map(move |phase| (phase, *count)))
    {
        let project = Project::new(&in_phase(phase));
        files
            .iter()
            .for_each(|file| project.write(file, "# Later\n"));
        let stubs = project
            .findings(&[])
            .into_iter()
            .filter(|finding| finding.code == "stub-section");
        let mut expected = files[..count].to_vec();
        expected.sort_unstable();
        assert_eq!(
            Vec::from_iter(stubs.map(|stub| stub.path.replace(".devrites/work/seed-swap/", ""))),
            expected
        );
    }
}

#[test]
fn a_stub_that_is_not_needed_yet_is_left_alone() {
    check("//- evidence.md\n# Evidence");
}

#[test]
fn each_absent_section_is_one_finding_on_the_phase() {
    check(
        "
        //- tasks.md remove
        //- plan.md remove
        //- state.md edit
        - | phase | build |
        + | phase | build |
                    ^^^^^ error missing-section: plan.md is absent
                    ^^^^^ error missing-section: tasks.md is absent
        ",
    );
}

#[test]
fn a_section_in_the_wrong_letter_case_is_pointed_out() {
    check(
        "
        //- plan.md remove
        //- Plan.md
        Reserve first.
        //- state.md edit
        - | phase | build |
        + | phase | build |
                    ^^^^^ error missing-section: rename Plan.md to plan.md
        ",
    );
}

#[test]
fn missing_state_goes_on_the_first_markdown_file_in_byte_order() {
    check(
        "
        //- /work/compost/brief.md
        Turn the heap.
        //- /work/compost/README.md
        # Compost
        ^^^^^^^^^ error missing-state
        ",
    );
}

#[test]
fn a_folder_without_markdown_is_no_workspace() {
    check("//- /work/compost/metrics.jsonl\n{}\n//- /work/notes.md\nA loose file.");
}

#[test]
fn an_unreadable_file_says_why_and_is_the_only_finding() {
    let too_large = vec![b'x'; LARGEST_FILE + 1];
    let causes: [(&[u8], _); 3] = [
        (b"Caf\xe9\n", "UTF-8"),
        (b"a\0b\n", "NUL"),
        (&too_large, "1 MiB"),
    ];
    let names = [
        "state.md",
        "questions.md",
        "plan.md",
        "gates.md",
        "README.md",
        "answers.batch",
    ];
    for name in
        names
            .into_iter()
            .chain(["/ACTIVE", "/AFK", "/principles.md", "/specs/shelf/spec.md"])
    {
        for (bytes, cause) in causes {
            let project = Project::new("");
            project.write(name, bytes);
            assert_eq!(project.faults(&[]), ["unreadable-file"], "{name}: {cause}");
            project
                .run(&["--check", "--format", "concise"])
                .says(cause)
                .says(name);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_or_a_folder_is_unreadable() {
    let project =
        Project::new("//- plan.md link brief.md\n//- /AFK link nowhere\n//- tasks.md remove");
    fs::create_dir(project.path("tasks.md")).unwrap();
    assert_eq!(project.faults(&[]), ["unreadable-file"; 3]);
    project
        .run(&["--check"])
        .says("is a symbolic link")
        .says("not a regular file");
}

#[test]
fn a_file_of_exactly_the_limit_is_read() {
    let project = Project::new("");
    project.write("README.md", vec![b'x'; LARGEST_FILE]);
    assert_eq!(project.faults(&[]), NONE);
}

#[cfg(unix)]
#[test]
fn a_file_that_devrites_does_not_know_may_be_anything() {
    let project = Project::new("//- shortcut.md link brief.md");
    project.write("scratch.md", b"Caf\xe9\0");
    assert_eq!(project.faults(&[]), NONE);
}

#[test]
fn lines_that_end_in_a_lone_cr_are_the_only_finding() {
    for name in [
        "state.md",
        "questions.md",
        "spec.md",
        "tasks.md",
        "gates.md",
    ] {
        for end in ["", "\n"] {
            let project = Project::new("//- use table-pause");
            project.write(name, project.read(name).replace('\n', "\r") + end);
            let mut faults = project.faults(&[]);
            faults.retain(|code| code != "open-question");
            assert_eq!(faults, ["unreadable-file"], "{name}");
            project.run(&["--check"]).says("lone CR");
        }
    }
}

#[test]
fn a_cr_in_pasted_output_or_after_the_only_line_parts_no_lines() {
    let project = Project::new("");
    project.write("evidence.md", "# Evidence\n10%\r100%\n");
    project.write("/ACTIVE", "seed-swap\r");
    project.run(&["--check", "--deny-warnings"]).exits(0);
}
