//! Writes from outside the editor. Nothing here tells the server of them.

use std::fs;

use super::{PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, PLAIN};

#[test]
fn a_write_in_place_and_an_atomic_replace_both_show() {
    let project = Project::new("//- use base");
    let (mut client, sound) = (project.client(HELIX), project.read(STATE));
    project.replace(STATE, "| build |", "| biuld |");
    client.shows(STATE, "invalid-phase");
    project.write("~/next", sound);
    fs::rename(project.path("~/next"), project.path(STATE)).unwrap();
    client.agrees_with_check();
}

#[test]
fn diagnostics_do_not_outlive_a_deleted_file_or_workspace() {
    let project = Project::new("//- plan.md\n# Plan");
    let mut client = project.client(HELIX);
    client.shows("plan.md", "stub-section");
    fs::remove_file(project.path("plan.md")).unwrap();
    client.shows_only("plan.md", &[]);
    client.shows(STATE, "missing-section");
    project.remove_folder("/work/seed-swap");
    client.shows("/ACTIVE", "invalid-active");
    assert_eq!(client.agrees_with_check().len(), 1);
}

#[test]
fn a_workspace_is_followed_when_it_is_made_renamed_and_archived() {
    let project = Project::new("//- use base");
    let mut client = project.client(PLAIN);
    project.write("/work/compost/tasks.md", "Turn it weekly.\n");
    client.shows("/work/compost/tasks.md", "missing-state");
    project.rename("/work/compost", "/work/mulch");
    client.agrees_with_check();
    project.write("/work/mulch/state.md", "- Phase: biuld\n");
    client.shows("/work/mulch/state.md", "invalid-phase");
    fs::create_dir(project.path("/archive")).unwrap();
    project.rename("/work/mulch", "/archive/mulch");
    assert_eq!(client.agrees_with_check().len(), 1);
}

#[test]
fn the_folder_of_a_lane_is_a_workspace_only_while_it_is_active() {
    let project = Project::new("//- /work/compost/brief.md\nTurn it weekly.");
    let mut client = project.client(PLAIN);
    // By now the server has found that the folder is no workspace.
    client.status();
    project.write("/ACTIVE", "compost\n");
    client.shows("/work/compost/brief.md", "missing-state");
    project.write("/ACTIVE", "seed-swap\n");
    client.shows_only("/work/compost/brief.md", &[]);
}

#[test]
fn the_installed_release_is_followed_as_it_comes_changes_and_goes() {
    let project = Project::new("//- spec.md edit\n+ It was AC-12.");
    let mut client = project.client(PLAIN);
    let mut finds = |version: Option<&str>, is_blocked: bool| {
        client.until(|client| {
            let found = client.status()["workspaces"][0]["engine_version"].clone();
            (found.as_str() == version)
                .then_some(())
                .ok_or(found.to_string())
        });
        let findings = client.agrees_with_check();
        let mut codes = findings.iter().map(|finding| &finding.code);
        assert_eq!(codes.any(|code| code == "unmapped-acceptance"), is_blocked);
    };
    finds(None, false);
    project.install("6.4.4");
    finds(Some("6.4.4"), true);
    project.install("5.14.4");
    finds(Some("5.14.4"), false);
    project.remove_folder("~/.claude");
    finds(None, false);
    project.install("6.0.0");
    finds(Some("6.0.0"), true);
}

#[test]
fn a_shared_file_changes_the_findings_of_a_workspace() {
    let project =
        Project::new("//- state.md edit\n  | schema | 4 |\n+ | afk_slices_remaining | none |");
    let mut client = project.client(HELIX);
    project.write("/AFK", "");
    client.shows(STATE, "invalid-afk-counter");
    project.write("/ACTIVE", "");
    client.shows_only(STATE, &[]);
}

#[test]
fn a_parent_that_turns_up_in_the_archive_mends_its_child() {
    let project = Project::new(
        "//- state.md edit\n  | schema | 4 |\n+ | sequence_parent | beds |\n+ | sequence_position | 2 |",
    );
    let mut client = project.client(HELIX);
    client.shows(STATE, "invalid-sequence");
    project.write(
        "/archive/beds/state.md",
        "- Phase: done\n- sequence_position: 1\n",
    );
    client.shows_only(STATE, &[]);
    project.replace("/archive/beds/state.md", ": 1", ": 5");
    client.shows(STATE, "invalid-sequence");
}

#[test]
fn a_resolve_on_the_command_line_shows_in_the_editor() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    project.run(&["resolve", super::HOLDER, "By post"]).exits(0);
    client.shows_only(QUESTIONS, &["open-question"]);
    client.agrees_with_check();
}

/// A write through a hard link elsewhere sends no event to the folder, like a write on some mounts.
#[test]
fn open_save_and_status_read_again_what_sent_no_event() {
    let project = Project::new("//- use base");
    let (elsewhere, sound) = (tempfile::tempdir().unwrap(), project.read(STATE));
    let link = elsewhere.path().join(STATE);
    fs::hard_link(project.path(STATE), &link).unwrap();
    let mut client = project.client(HELIX);

    fs::write(&link, sound.replace("| build |", "| biuld |")).unwrap();
    client.open("brief.md");
    client.shows(STATE, "invalid-phase");

    fs::write(&link, &sound).unwrap();
    client.notify(
        "textDocument/didSave",
        serde_json::json!({ "textDocument": { "uri": client.uri("brief.md") } }),
    );
    client.shows_only(STATE, &[]);

    fs::write(&link, sound.replace("running", "runing")).unwrap();
    client.status();
    assert_eq!(client.codes(STATE), ["unknown-status"]);
}
