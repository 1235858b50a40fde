//! Folders of `work/` that have no `state.md`, because a lighter workflow made them.

use crate::support::Project;

const FAST: &str = "# Compost\n\nLane: fast · Risk: none\n";
const TEXT: &str = "See AC-009 and [the heap](heap.md).\n";

fn with_folder(files: &[(&str, &str)]) -> Project {
    let project = Project::new("//- use base");
    for (name, text) in files {
        project.write(&format!("/work/compost/{name}"), text);
    }
    project
}

#[test]
fn the_folder_of_a_lane_is_no_workspace_unless_it_is_active() {
    let lanes: [&[_]; 6] = [
        &[("spec.md", FAST), ("plan.md", TEXT), ("evidence.md", TEXT)],
        &[("plan.md", "\u{feff}**Lane:** Fast\r\n")],
        &[("brief.md", TEXT), ("evidence.md", TEXT), ("heap.png", "")],
        &[("investigation-map.md", TEXT)],
        &[("investigation-map.md", TEXT), ("decisions.md", TEXT)],
        &[("dogfood.md", TEXT)],
    ];
    for files in lanes {
        let project = with_folder(files);
        project.run(&["check"]).exits(0).says("1 workspace");
        assert_eq!(project.faults(&[]), super::NONE, "{files:?}");
        project.run(&["status"]).never_says("compost");

        project.write("/ACTIVE", "compost\n");
        project.run(&["check"]).exits(1).says("missing-state");
    }
}

#[test]
fn a_file_that_no_lane_writes_shows_that_the_state_is_lost() {
    let lost: [&[_]; 6] = [
        &[("spec.md", TEXT), ("plan.md", TEXT)],
        &[("spec.md", "Lane: faster\n")],
        &[("spec.md", "```\nLane: fast\n```\n")],
        &[("spec.md", FAST), ("tasks.md", TEXT)],
        &[("brief.md", TEXT), ("questions.md", TEXT)],
        &[("brief.md", TEXT), ("decisions.md", TEXT)],
    ];
    for files in lost {
        let project = with_folder(files);
        project.run(&["check"]).exits(1).says("missing-state");
    }
}
