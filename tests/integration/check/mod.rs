//! `--check` as a whole: what it reads, what it prints and how it exits.

mod formats;
mod paths;
#[cfg(unix)]
mod pre_commit;

use crate::support::{Project, check};

#[test]
fn the_base_project_is_sound() {
    check("");
    Project::new("")
        .run(&["--check", "--gate", "--deny-warnings"])
        .exits(0)
        .says("1 workspace (16 files)");
}

#[test]
fn the_shared_fixtures_are_sound() {
    for name in [
        "table-pause",
        "bullet-pause",
        "list-pause",
        "bullets",
        "register",
    ] {
        check(&format!("//- use {name}"));
    }
}

#[test]
fn a_warning_fails_only_when_denied_or_gated() {
    let project = Project::new("//- use table-pause");
    project
        .run(&["--check"])
        .exits(0)
        .says("0 errors, 1 warning");
    project
        .run(&["--check", "--deny-warnings"])
        .exits(1)
        .says("0 errors, 1 warning");
    project
        .run(&["--check", "--gate"])
        .exits(1)
        .says("1 error, 0 warnings");
}

#[test]
fn the_gate_leaves_other_warnings_alone() {
    let project = Project::new("//- /ACTIVE\ncompost");
    project
        .run(&["--check", "--gate"])
        .exits(0)
        .says("warning[invalid-active]");
}

#[test]
fn bad_usage_exits_2() {
    let project = Project::new("");
    for arguments in [
        &["--check", "--format", "xml"][..],
        &["--check", "--mend"],
        &["--gate"],
        &["--check", "--stdio"],
    ] {
        assert_eq!(project.run(arguments).exits(2).stdout, "", "{arguments:?}");
    }
}

#[test]
fn an_empty_root_is_not_called_clean() {
    let project = Project::empty();
    std::fs::create_dir(project.path("/")).unwrap();
    for format in ["full", "concise", "github", "sarif"] {
        project
            .run(&["--check", "--format", format])
            .exits(0)
            .says("0 workspaces")
            .never_says("clean");
    }
}

#[test]
fn nothing_is_written() {
    let project = Project::new("//- use table-pause\n//- plan.md\n# Plan");
    let before = project.snapshot();
    project.run(&["--check", "--gate"]).exits(1);
    project.run(&["status"]).exits(0);
    assert_eq!(project.snapshot(), before);
    assert!(!project.path(".lock").exists());
}

#[test]
fn findings_are_sorted_by_path_line_and_code() {
    let state = "- Status: runing\n- Phase: spec\n";
    let project = Project::new("//- /AFK\nmax: 1\n//- /ACTIVE\nnone");
    ["a", "a-b", "B"]
        .iter()
        .for_each(|slug| project.write(&format!("/work/{slug}/state.md"), state));
    let order = Vec::from_iter(
        project
            .findings(&[])
            .into_iter()
            .map(|found| (found.path, found.start.line, found.code)),
    );
    assert!(order.len() > 10 && order.is_sorted(), "{order:#?}");
}

#[test]
fn a_flood_is_capped_and_keeps_its_errors() {
    let project = Project::new("");
    project.write("/AFK", "unknown: 1\n".repeat(600) + "max_slices: -1\n");
    let findings = project.findings(&[".devrites/AFK"]);
    assert_eq!(findings.len(), 501);
    assert!(findings.iter().any(|found| found.code == "too-many-findings" && found.message.starts_with("101 more")));
    assert_eq!(findings.last().unwrap().severity, "error");
}
