//! `-C`, the two spellings of `check`, and mistyped commands.

use crate::support::{Outcome, Project};

#[test]
fn any_command_runs_in_another_folder() {
    let (elsewhere, project) = (Project::empty(), Project::new("//- use table-pause"));
    let top = project.top().to_str().unwrap();
    for arguments in [
        &["status", "--format", "json"][..],
        &["check"],
        &["--check", "--gate", ".devrites"],
    ] {
        let moved = elsewhere.run(&[&["-C", top], arguments].concat());
        assert_eq!(moved.stdout, project.run(arguments).stdout);
        assert!(moved.stdout.contains("seed-swap"));
    }
    elsewhere.run(&["-C", top, "resolve", "--drop"]).exits(5);
    elsewhere
        .run(&[
            "-C",
            top,
            "-C",
            ".devrites",
            "resolve",
            "q-2026-03-05-001",
            "-C",
        ])
        .exits(0);
    assert!(project.read("questions.md").contains("answer: -C\n"));
    elsewhere
        .run(&["-C", "absent", "status"])
        .exits(2)
        .says("absent");
}

#[test]
fn check_may_be_spelt_as_a_flag_if_it_comes_first() {
    let project = Project::new("//- use table-pause\n//- ~/status/file\ntext");
    let expected = project.run(&["check", "--gate", "."]).exits(1).stdout;
    for arguments in [
        ["--check", "--gate", "."],
        ["--check", ".", "--gate"],
        ["--check", "status", "--gate"],
    ] {
        assert_eq!(project.run(&arguments).exits(1).stdout, expected);
    }
    project.run(&["--gate", "--check"]).exits(2);
}

#[test]
fn a_mistyped_command_suggests_the_nearest() {
    for (typed, meant) in [
        ("stauts", "'status'"),
        ("resovle", "'resolve'"),
        ("chekc", "'check'"),
    ] {
        Project::empty()
            .run(&[typed])
            .exits(2)
            .says(meant)
            .never_says("required arguments");
    }
}

#[test]
fn a_server_that_an_editor_starts_prints_no_notice() {
    let mut server = Project::empty().command(&[]);
    Outcome::of(server.current_dir("/")).never_says("is waiting for an editor");
}
