//! Bringing open buffers up to what a command wrote.

use super::{ADVISORY, DROP, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{HELIX, UNVERSIONED, VSCODE};

const APPLY_EDIT: &str = "workspace/applyEdit";

#[test]
fn both_open_buffers_get_the_result_versioned_where_the_client_allows() {
    for (capabilities, form) in [
        (HELIX, "documentChanges"),
        (VSCODE, "documentChanges"),
        (UNVERSIONED, "changes"),
    ] {
        let project = Project::new(PAUSED);
        let mut client = project.client(capabilities);
        [STATE, QUESTIONS]
            .into_iter()
            .for_each(|name| client.open(name));
        client.run(RESOLVE, HOLDER, Some("By post 📮")).unwrap();
        [STATE, QUESTIONS]
            .into_iter()
            .for_each(|name| client.mirrors(name));
        assert!(
            client
                .drain(APPLY_EDIT)
                .iter()
                .all(|params| params["edit"].get(form).is_some())
        );
        let notice = client.next_notice();
        assert!(
            notice.contains("Saved; reload the file.") && notice.contains("Next: /rite-build"),
            "{notice}"
        );
        client.agrees_with_check();
        client.run(DROP, ADVISORY, None).unwrap();
        client.mirrors(QUESTIONS);
    }
}

#[test]
fn a_file_that_is_not_open_gets_no_edit() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(STATE);
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    client.mirrors(STATE);
    client.round_trip(STATE);
    assert_eq!(client.drain(APPLY_EDIT).len(), 1);
}

#[test]
fn the_buffer_keeps_its_style_and_the_disk_its_bom_and_mixed_endings() {
    for (bom, newline) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\n")] {
        let project = Project::new(PAUSED);
        let clean = project.read(QUESTIONS);
        let in_buffer = |text: &str| format!("{bom}{}", text.replace('\n', newline));
        let on_disk = |text: &str| format!("\u{feff}{}", text.replacen('\n', "\r\n", 12));
        project.write(QUESTIONS, on_disk(&clean));
        let mut client = project.client(VSCODE);
        client.open_with(QUESTIONS, &in_buffer(&clean));
        client.run(DROP, HOLDER, None).unwrap();
        client.next(APPLY_EDIT);
        let dropped = clean
            .replace("open\ngate: blocking", "dropped\ngate: blocking")
            .replace(
                "answered_at:\nanswer:\n",
                "answered_at: 2026-03-05T10:00:00Z\nanswer: dropped\n",
            );
        assert_eq!(
            (project.read(QUESTIONS), client.text(QUESTIONS)),
            (on_disk(&dropped), in_buffer(&dropped))
        );
    }
}

#[test]
fn a_client_that_declines_the_edit_is_merely_behind() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.applies_edits = false;
    client.open(QUESTIONS);
    client.type_answer(" By post");
    client.run(RESOLVE, HOLDER, None).unwrap();
    client.shows(QUESTIONS, "stale-buffer");
    client.run(DROP, ADVISORY, None).unwrap();
}

#[test]
fn a_client_that_manages_its_buffers_gets_no_edit_and_no_message() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open(QUESTIONS);
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    client.refuses(RESOLVE, HOLDER, Some("By hand"), "already answered");
    client.reload(QUESTIONS);
    client.agrees_with_check();
    assert!(client.drain(APPLY_EDIT).is_empty() && client.drain("window/showMessage").is_empty());
}
