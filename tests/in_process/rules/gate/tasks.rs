//! The slice graph.

use super::{blocks, passes, replaced};
use crate::support::{Project, check};

/// The base project, with this in the place of the second slice's dependencies.
fn depending(lines: &str) -> Project {
    replaced("", "tasks.md", "Dependencies: SLICE-001", lines)
}

fn with_tasks(text: &str) -> Project {
    Project::new(&format!("//- tasks.md\n{text}"))
}

#[test]
fn what_some_engine_accepts_passes() {
    for lines in [
        "Dependencies: None",
        "Dependencies: []",
        "Dependencies: [none]",
        "Dependencies:[`SLICE-001`; (SLICE-001) {'SLICE-001'},,]",
        "depends_on: [SLICE-001]",
        "Dependencies: SLICE-001\ndepends_on: [SLICE-001, SLICE-001]",
        "Dependencies: SLICE-001\nDependencies: only the first line is read",
        "Dependencies:\n\n  SLICE-001",
        "Dependencies:\ndepends_on: none",
        "Dependencies: SLICE-001 (via the shelf, module)",
        "### Notes\n## Risks\nDependencies: SLICE-7\n## SLICE-7: later\nDependencies: none",
        "Dependencies: none\n```\n## SLICE-001 An example\n```",
        "```\nDependencies: none\n```",
        "Dependencies: none\n### SLICE-003 Is prose to the engine",
    ] {
        passes(&depending(lines), "task-graph");
    }
    passes(&with_tasks("Work scope: workflow-only"), "task-graph");
}

#[test]
fn where_the_engine_is_stricter_than_it_looks_the_message_says_so() {
    for (lines, cause) in [
        ("Dependencies: n/a", "only a bare `none`"),
        ("Dependencies: -", "only a bare `none`"),
        ("Dependencies: None.", "only a bare `none`"),
        ("Dependencies: `none`", "only a bare `none`"),
        (
            "Dependencies: SLICE-001 and SLICE-001",
            "`and` is not a slice id",
        ),
        ("Dependencies: slice-001", "not a slice id"),
        (
            "depends_on: SLICE-001 (via the shelf)",
            "`via` is not a slice id",
        ),
        (
            "- Dependencies: SLICE-001",
            "write `Dependencies: SLICE-001`",
        ),
        (
            "**Dependencies:** SLICE-001",
            "write `Dependencies: SLICE-001`",
        ),
        ("dependencies: SLICE-001", "write `Dependencies: SLICE-001`"),
        ("Dependencies: SLICE-1", "write SLICE-001"),
        (
            "Dependencies: SLICE-003\n### SLICE-003 Later",
            "write `## SLICE-003 Later`",
        ),
    ] {
        blocks(&depending(lines), "task-graph", cause);
    }
}

#[test]
fn there_must_be_a_slice() {
    blocks(
        &with_tasks("Reserve, then lapse."),
        "task-graph",
        "no slices",
    );
    blocks(
        &with_tasks("## Slice 1 Reserve\nDependencies: none"),
        "task-graph",
        "write `## SLICE-001 Reserve`",
    );
    blocks(
        &with_tasks("\u{feff}## SLICE-001 Reserve\nDependencies: none"),
        "task-graph",
        "byte order mark",
    );
}

#[test]
fn each_fault_is_at_its_own_line() {
    check(
        "
        //- ignore stale-readiness
        //- tasks.md edit
        + ## SLICE-001 Again
             ^^^^^^^^^ warning task-graph: defined twice
        + Dependencies: never read
        + ## SLICE-003 Bare
             ^^^^^^^^^ warning task-graph: no `Dependencies:` line
        + ## SLICE-004 Torn
        + Dependencies: SLICE-001
        + depends_on: [SLICE-002]
                       ^^^^^^^^^ warning task-graph: different slices
        + ## SLICE-005 Dangling
        + Dependencies: SLICE-001, SLICE-009
                                   ^^^^^^^^^ warning task-graph: no slice is called SLICE-009
        + ## SLICE-006 Selfish
        + Dependencies: SLICE-006
                        ^^^^^^^^^ warning task-graph: depends on itself
        ",
    );
}

#[test]
fn a_cycle_is_one_finding_with_all_its_members() {
    check(
        "
        //- ignore stale-readiness
        //- tasks.md edit
        - Dependencies: none
        + Dependencies: SLICE-003
                        ^^^^^^^^^ warning task-graph: SLICE-001 → SLICE-003 → SLICE-002 → SLICE-001
        ...
        + ## SLICE-003 List holds
        + Dependencies: SLICE-002
        ",
    );
}

#[test]
fn a_long_chain_passes_and_a_long_cycle_blocks() {
    let chain = |last: &str| {
        let slices = (1..10_000)
            .map(|number| format!("## SLICE-{number}\nDependencies: SLICE-{}\n", number + 1));
        with_tasks(&format!(
            "{}## SLICE-10000\nDependencies: {last}",
            slices.collect::<String>()
        ))
    };
    passes(&chain("none"), "task-graph");
    blocks(&chain("SLICE-1"), "task-graph", "and 9980 more");
}
