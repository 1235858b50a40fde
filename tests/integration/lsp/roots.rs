//! Where roots come from.

use std::fs;

use serde_json::json;

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each, folder, uri_of};

const FOLDERS_CHANGED: &str = "workspace/didChangeWorkspaceFolders";

#[test]
fn several_roots_are_served_each_by_itself() {
    let (first, second) = (Project::new(PAUSED), Project::new(PAUSED));
    let mut client = first.client_with(
        VSCODE,
        json!({ "workspaceFolders": [folder(first.top()), folder(second.top())] }),
    );
    let (there, untouched) = (uri_of(&second.path(QUESTIONS)), first.snapshot());
    let request = client.start(RESOLVE, &there, HOLDER, Some("By post"));
    client.reply(&request).unwrap();
    client.shows_only(&there, &["open-question"]);
    client.shows_only(QUESTIONS, &["open-question"; 2]);
    assert_eq!(first.snapshot(), untouched);
    let status = client.status();
    let mut roots = each(&status["workspaces"], "/root");
    roots.dedup();
    assert_eq!(roots.len(), 2);
}

#[test]
fn a_folder_is_served_from_when_it_is_added_until_it_is_removed() {
    let (first, second) = (Project::new("//- use base"), Project::new(PAUSED));
    let (mut client, there) = (first.client(VSCODE), uri_of(&second.path(QUESTIONS)));
    for _ in 0..2 {
        client.notify(
            FOLDERS_CHANGED,
            json!({ "event": { "added": [folder(second.top())], "removed": [] } }),
        );
        client.shows(&there, "open-question");
        client.notify(
            FOLDERS_CHANGED,
            json!({ "event": { "added": [], "removed": [folder(second.top())] } }),
        );
        client.agrees_with_check();
        assert_eq!(each(&client.status()["workspaces"], "/slug"), ["seed-swap"]);
    }
}

#[test]
fn the_root_is_found_from_a_root_uri_a_subfolder_or_a_folder_inside_it() {
    let project = Project::new("//- ~/src/main.rs\n//- ~/.git/HEAD");
    for params in [
        json!({ "workspaceFolders": null, "rootUri": uri_of(project.top()) }),
        json!({ "workspaceFolders": [folder(&project.path("~/src"))] }),
        json!({ "workspaceFolders": [folder(&project.path("/work/seed-swap"))] }),
    ] {
        project
            .client_with(HELIX, params)
            .shows_only(QUESTIONS, &["open-question"]);
    }
}

#[test]
fn the_tree_is_not_walked_but_an_opened_file_brings_its_root_until_it_is_closed() {
    let project = Project::new(
        "//- ~/shed/.devrites/work/a/state.md\n- Phase: biuld\n//- ~/shed/.devrites/ACTIVE\na",
    );
    let (mut client, nested) = (project.client(HELIX), "~/shed/.devrites/work/a/state.md");
    client.agrees_with_check();
    client.open("~/shed/.devrites/ACTIVE");
    client.shows(nested, "invalid-phase");
    client.close("~/shed/.devrites/ACTIVE");
    client.shows_only(nested, &[]);
    assert_eq!(each(&client.status()["workspaces"], "/slug"), ["seed-swap"]);
}

#[test]
fn a_client_with_no_folder_is_served_by_what_it_opens() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(HELIX, json!({ "workspaceFolders": null }));
    assert_eq!(client.status()["workspaces"], json!([]));
    client.open(STATE);
    client.agrees_with_check();
}

#[test]
fn a_root_made_later_is_noticed_with_its_pause() {
    let (project, model) = (Project::empty(), Project::new(PAUSED));
    let mut client = project.client_with(VSCODE, manages_buffers());
    assert_eq!(client.status()["workspaces"], json!([]));
    project.copy_from(&model);
    client.agrees_with_check();
    assert_eq!(client.next_pauses(), [HOLDER]);
}

#[test]
fn a_root_made_later_above_the_folder_is_noticed() {
    let (project, model) = (Project::empty(), Project::new(PAUSED));
    project.write("~/.git/HEAD", "");
    project.write("~/apps/shed/main.rs", "");
    let mut client = project.client_with(
        HELIX,
        json!({ "workspaceFolders": [folder(&project.path("~/apps/shed"))] }),
    );
    fs::rename(model.path("~/.devrites"), project.path("~/.devrites")).unwrap();
    client.shows(QUESTIONS, "open-question");
}
