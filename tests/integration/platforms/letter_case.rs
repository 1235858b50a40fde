//! A disk that ignores letter case, as those of Windows and macOS do by default.

use std::fs;

use serde_json::json;

use crate::lsp::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, each};

const BROKEN: &str = "//- state.md edit\n- | phase | build |\n+ | phase | biuld |";

#[test]
fn a_path_in_other_letters_is_checked_all_the_same() {
    let project = Project::new(BROKEN);
    for path in [
        ".devrites/Work",
        ".devrites/work/Seed-Swap",
        ".DevRites/WORK/seed-swap/State.MD",
    ] {
        assert_eq!(project.faults(&[path]), ["invalid-phase"], "{path}");
    }
}

#[test]
fn so_is_a_path_whose_folder_has_other_letters_on_disk() {
    let project = Project::new(BROKEN);
    fs::rename(project.path("/work"), project.path("/moved")).unwrap();
    fs::rename(project.path("/moved"), project.path("/Work")).unwrap();
    for path in [".devrites/work", ".devrites/Work"] {
        assert_eq!(project.faults(&[path]), ["invalid-phase"], "{path}");
    }
}

#[test]
fn a_name_beyond_ascii_is_found_too() {
    let project = Project::new("//- /work/café/tasks.md\nWords.");
    let decomposed = cfg!(target_os = "macos").then_some("cafe\u{301}");
    for name in ["CAFÉ"].into_iter().chain(decomposed) {
        let path = format!(".devrites/work/{name}");
        assert_eq!(project.faults(&[&path]), ["missing-state"], "{name}");
    }
}

#[test]
fn a_file_opened_in_other_letters_makes_no_second_workspace() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    let respelt = client.uri(QUESTIONS).replace("seed-swap", "Seed-Swap");
    client.open(&respelt);
    client.shows(&respelt, "open-question");
    client.shows_only(QUESTIONS, &[]);
    let status = client.request("devrites/status", json!({ "uri": respelt }));
    assert_eq!(each(&status["workspaces"], "/slug"), ["seed-swap"]);

    client.replace(&respelt, "# Questions", "# Asked");
    client.refuses(RESOLVE, HOLDER, Some("Yes"), "unsaved");
    assert!(project.read(STATE).contains("awaiting_human"));
}
