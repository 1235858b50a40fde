//! That `inbox`, `status`, `resolve` and `--check` say the same of one workspace.

use serde_json::Value;

use crate::support::Project;
use crate::support::repository::{PAUSE, PAUSED, paused_since};

fn first_workspace(project: &Project) -> Value {
    let mut status = project.run(&["status", "--format", "json"]).exits(0).json();
    status["workspaces"][0].take()
}

#[test]
#[cfg(unix)]
fn a_linked_workspace_is_stuck_everywhere() {
    let (project, other) = (Project::new(""), Project::new(PAUSE));
    let folder = "/work/seed-swap";
    project.remove_folder(folder);
    std::os::unix::fs::symlink(other.path(folder), project.path(folder)).unwrap();
    let (items, workspace) = (
        crate::support::repository::inbox(&project),
        first_workspace(&project),
    );
    assert_eq!(items.len(), 1);
    assert_eq!([&items[0]["state"], &workspace["state"]], ["stuck"; 2]);
    assert_eq!(items[0]["reason"], workspace["state_reason"]);
    project
        .run(&["inbox", "--format", "short"])
        .says("1 stuck")
        .never_says("waiting");
    project.run(&["show", PAUSED]).never_says("waiting");
}

#[test]
fn a_time_with_no_zone_says_how_long_the_agent_has_waited() {
    for (written, since) in [
        ("2026-03-05T09:00:00", "2026-03-05T09:00:00Z"),
        ("2026-03-05", "2026-03-05T00:00:00Z"),
    ] {
        assert_eq!(
            first_workspace(&paused_since(written))["waiting_since"],
            since
        );
    }
}

#[test]
fn a_resolve_recommends_what_the_status_then_does() {
    let spent = Project::new(&format!("{PAUSE}\n//- /AFK"));
    spent.replace(
        "state.md",
        "| phase | build |",
        "| phase | build |\n| afk_slices_remaining | 0 |",
    );
    let stale = Project::new(PAUSE);
    stale.write("plan.md", "Another plan.\n");
    for (project, command) in [
        (spent, "/rite-status"),
        (stale, "/rite-vet"),
        (Project::new(PAUSE), "/rite-build"),
    ] {
        let outcome = project.run(&["resolve", PAUSED, "By post"]).exits(0);
        outcome
            .says(&format!("Next: {command} ("))
            .says("but /rite-plan repair comes first");
        assert_eq!(first_workspace(&project)["next_command"], command);
    }
}

#[test]
fn the_gate_is_blocked_if_a_shared_file_fails_the_check() {
    for (name, text, fails) in [
        ("/AFK", "max_parallel: many\n", true),
        ("/lsp.toml", "[rules\n", true),
        ("/AFK", "a note\n", false),
    ] {
        let project = Project::new("");
        project.write(name, text);
        project.run(&["--check", "--gate"]).exits(i32::from(fails));
        let gate = first_workspace(&project)["gate"].take();
        assert_eq!(gate["verdict"], if fails { "blocked" } else { "pass" });
        assert_eq!(gate["blockers"][0]["file"] == name[1..], fails);
    }
}
