//! Things under `.devrites/` that are no ordinary files, with `--check` and a live server side by
//! side.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::errors;
use crate::lsp::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, each, folder, uri_of};

type Make = fn(&Path);

fn make_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn a_fifo_a_huge_sparse_file_and_a_link_loop_are_each_named_as_unreadable() {
    let oddities: [(Make, &str); 3] = [
        (make_fifo, "not a regular file"),
        (
            |path| File::create(path).unwrap().set_len(8 << 30).unwrap(),
            "over the limit of 1 MiB",
        ),
        (|path| symlink(path, path).unwrap(), "symbolic link"),
    ];
    for (make, cause) in oddities {
        let project =
            Project::new("//- use table-pause\n//- /AFK\n//- a.batch\n//- /specs/shelf/spec.md");
        let mut client = project.client(HELIX);
        for name in [
            STATE,
            QUESTIONS,
            "plan.md",
            "a.batch",
            "/AFK",
            "/specs/shelf/spec.md",
        ] {
            let (path, text) = (project.path(name), project.read(name));
            fs::remove_file(&path).unwrap();
            make(&path);
            let findings = client.agrees_with_check();
            assert_eq!(
                errors(&findings),
                [format!(
                    "unreadable-file {}",
                    name.rsplit('/').next().unwrap()
                )]
            );
            assert!(
                findings
                    .iter()
                    .any(|finding| finding.message.contains(cause))
            );
            if [STATE, QUESTIONS].contains(&name) {
                project
                    .run(&["resolve", HOLDER, "Yes"])
                    .exits(1)
                    .says(name)
                    .says(cause);
                assert!(
                    client
                        .run(RESOLVE, HOLDER, Some("Yes"))
                        .unwrap_err()
                        .to_string()
                        .contains(cause)
                );
            }
            fs::remove_file(&path).unwrap();
            project.write(name, text);
        }
        assert_eq!(errors(&client.agrees_with_check()), [""; 0]);
    }
}

#[test]
fn a_fifo_in_the_place_of_the_lock_or_a_staged_file_holds_up_no_writer() {
    let project = Project::new(PAUSED);
    [".lock", ".questions.md.staged"]
        .into_iter()
        .for_each(|name| make_fifo(&project.path(name)));
    project.run(&["resolve", HOLDER, "Yes"]).exits(0);
}

#[test]
fn folders_that_link_to_their_parents_are_not_followed() {
    let project =
        Project::new("//- evidence/up link ..\n//- /specs/up link ..\n//- /archive link archive");
    let mut client = project.client(HELIX);
    assert_eq!(errors(&client.agrees_with_check()), [""; 0]);
    symlink(".", project.path("/work/again")).unwrap();
    assert_eq!(
        errors(&client.agrees_with_check()),
        ["unreadable-file again"]
    );
    assert_eq!(
        each(
            &client.request("workspace/symbol", json!({ "query": "SLICE-001" })),
            "/name"
        )
        .len(),
        1
    );
}

/// APFS refuses such a name.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_checked_like_any_other() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let odd = project.path("/work").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&odd).unwrap();
    fs::write(odd.join(OsStr::from_bytes(b"\xff.md")), "Words.\n").unwrap();
    fs::write(
        project
            .path("/work/seed-swap")
            .join(OsStr::from_bytes(b"\xfe.batch")),
        "no colon\n",
    )
    .unwrap();
    client.shows(
        &uri_of(&odd.join(OsStr::from_bytes(b"\xff.md"))),
        "missing-state",
    );
    assert_eq!(
        errors(&project.findings(&[])),
        [
            "missing-state \u{fffd}.md",
            "invalid-batch-line \u{fffd}.batch"
        ]
    );
    assert_eq!(
        each(&client.status()["workspaces"], "/slug"),
        ["seed-swap", "caf\u{fffd}"]
    );
    project.run(&["status"]).exits(0);
    client.run(RESOLVE, HOLDER, Some("Yes")).unwrap();
}

#[test]
fn a_symlinked_project_is_served_under_the_name_that_the_client_uses() {
    let project = Project::new(PAUSED);
    let link = project.top().with_file_name("shortcut");
    symlink(project.top(), &link).unwrap();
    let through_link = |name| uri_of(&link.join(".devrites/work/seed-swap").join(name));
    let mut client = project.client_with(HELIX, json!({ "workspaceFolders": [folder(&link)] }));
    client.shows_only(&through_link(QUESTIONS), &["open-question"; 2]);
    project.replace(STATE, "| build |", "| biuld |");
    client.shows(&through_link(STATE), "invalid-phase");

    client.open(QUESTIONS);
    client.agrees_with_check();
    client.replace(QUESTIONS, "# Questions", "# Asked");
    let request = client.start(RESOLVE, &through_link(STATE), HOLDER, Some("Yes"));
    client.reply(&request).unwrap();
    assert!(project.read(QUESTIONS).starts_with("# Asked\n"));
}

#[test]
fn a_root_that_links_to_a_folder_of_its_project_is_watched() {
    let project = Project::new(PAUSED);
    fs::rename(project.path("~/.devrites"), project.path("~/rites")).unwrap();
    symlink("rites", project.path("~/.devrites")).unwrap();
    let mut client = project.client(HELIX);
    project.run(&["resolve", HOLDER, "Yes"]).exits(0);
    assert_eq!(client.agrees_with_check().len(), 1);
}
