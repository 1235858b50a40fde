//! `release-coverage`, where a current engine reads the positions of a sequence.

use super::{SILENT, any_engine, current, reports};
use crate::support::Project;

/// Makes the workspace a release. `positions` has its own, and then those of its ancestors.
fn with_chain(project: Project, positions: &[&str]) -> Project {
    let manifest = "## Touched files\nNothing.\n\n## Candidate manifest\nNo project files.\n";
    for (index, position) in positions.iter().enumerate() {
        let mut rows = String::new();
        if !position.is_empty() {
            rows += &format!("| sequence_position | {position} |\n");
        }
        if index + 1 < positions.len() {
            rows += &format!("| sequence_parent | part-{} |\n", index + 1);
        }
        if index == 0 {
            let rows = format!("{rows}| sequence_role | release |\n| status |");
            project.replace("state.md", "| status |", &rows);
        } else {
            let folder = format!("/archive/part-{index}");
            project.write(&format!("{folder}/state.md"), rows + "| phase | done |\n");
            project.write(&format!("{folder}/touched-files.md"), manifest);
        }
    }
    project
}

#[test]
fn a_chain_counts_down_to_1_or_has_no_position_at_all() {
    let (no_parent, too_long) = ("it has no `sequence_parent`", "over 64 ancestors");
    for (positions, when_current, otherwise) in [
        (&["3", "2", "1"][..], SILENT, SILENT),
        (&["", "", ""], SILENT, SILENT),
        (&["1"], SILENT, no_parent),
        (&[""], no_parent, no_parent),
        (&["2", ""], "`part-1` does not have position 1", SILENT),
        (&["3", "2", "01"], "does not have position 1", SILENT),
        (&["3", "2"], "it has position 3, but 1 ancestor", SILENT),
        (&["", "", "1"], "`part-2` has a position", SILENT),
        (&[""; 65], SILENT, SILENT),
        (&[""; 66], too_long, too_long),
    ] {
        let code = "release-coverage";
        reports(&with_chain(current("seal"), positions), code, when_current);
        reports(&with_chain(any_engine("seal"), positions), code, otherwise);
    }
}

#[test]
fn a_position_is_needed_only_after_a_parent_that_has_one() {
    for (positions, expected) in [(["", ""], SILENT), (["", "1"], "but its parent has one")] {
        let project = with_chain(any_engine("build"), &positions);
        reports(&project, "invalid-sequence", expected);
    }
}
