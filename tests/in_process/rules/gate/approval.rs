//! Whether the preflight table of `test-plan.md` approves a gate's command.

use super::{blocks, passes, replaced};
use crate::support::{Project, check};

const RULE: &str = "invalid-gate";

fn with(cwd: &str, preflight: &str) -> Project {
    let gate = format!("- [ ] G1: held\n  CHECK: make | tail\n  EXPECT: ok\n  CWD: {cwd}");
    Project::new(&format!(
        "//- gates.md\n{gate}\n//- test-plan.md\n{preflight}"
    ))
}

fn in_folders(gate: &str, table: &str) -> Project {
    with(
        gate,
        &format!("## Build-entry preflight\n| Cwd | Command |\n| {table} | `make \\| tail` |"),
    )
}

#[test]
fn an_unapproved_check_is_reported_on_its_command() {
    check(
        "
        //- gates.md edit
        -   CHECK: cargo test reserve
        +   CHECK: cargo test  reserve
                   ^^^^^^^^^^^^^^^^^^^ warning invalid-gate: not approved in test-plan.md
        ",
    );
}

#[test]
fn folders_are_compared_once_cleaned() {
    for (gate, table) in [
        ("", "Repository"),
        ("./", "`.`"),
        ("ROOT", "n/a"),
        ("repo", "-"),
        ("`web/`", "./web//x/.."),
    ] {
        passes(&in_folders(gate, table), RULE);
    }
    for (gate, table) in [("", "project"), ("./.", "."), ("web", "Web")] {
        blocks(&in_folders(gate, table), RULE, "another directory");
    }
}

#[test]
fn prose_and_blank_lines_do_not_end_the_table() {
    passes(
        &with(
            "",
            "  ## BUILD-ENTRY Preflight\n| Note |\n| command |\n|---|\n\nRun these.\n| |\n| make \\| tail |",
        ),
        RULE,
    );
}

#[test]
fn a_row_outside_the_section_approves_nothing() {
    let table = "| Command |\n| make \\| tail |";
    for (preflight, cause) in [
        (
            format!("## Build-entry preflight\n### Unit\n{table}"),
            "before any `###`",
        ),
        (
            format!("## Build-entry preflight\n```\n{table}\n```"),
            "`Command` column",
        ),
        (
            format!("## Commands\n{table}"),
            "under `## Build-entry preflight`",
        ),
        (
            format!("## 2a. Build-entry preflight\n{table}"),
            "write `## Build-entry preflight`",
        ),
        (
            "## Build-entry preflight\n| Command |\n| make | tail |".into(),
            "add that very command",
        ),
    ] {
        blocks(&with("", &preflight), RULE, cause);
    }
}

#[test]
fn a_lone_pipe_matters_only_in_the_section() {
    blocks(
        &replaced("", "test-plan.md", "\n## Coverage", " |\n## Coverage"),
        RULE,
        "crashes the engine",
    );
    passes(
        &replaced("", "test-plan.md", "## Coverage", "## Coverage\n|"),
        RULE,
    );
}

#[test]
fn a_check_is_never_run() {
    let project = replaced("", "gates.md", "cargo test reserve", "touch ran");
    project.replace("test-plan.md", "cargo test reserve", "touch ran");
    project.write("/AFK", "notify: touch ran\n");
    let before = project.snapshot();
    passes(&project, RULE);
    assert_eq!(project.snapshot(), before);
}
