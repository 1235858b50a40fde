//! Findings that depend on the project's own files.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::Project;
use crate::support::client::{Client, VSCODE, each};

const SEALED: &str = "//- use sealed";
const MANIFEST: &str = "touched-files.md";
const SOURCE: &str = "~/src/a.rs";

/// Waits until the server agrees with `--check`, and asserts that the gate's findings have these
/// `codes`.
#[track_caller]
fn ends_with(client: &mut Client, codes: &[&str]) {
    let mut found: Vec<String> = client
        .agrees_with_check()
        .into_iter()
        .map(|finding| finding.code)
        .collect();
    found.retain(|code| code != "open-question");
    found.dedup();
    assert_eq!(found, codes);
}

/// A client whose server has read the project, so that only its watcher can see a later change.
fn loaded_client(project: &Project) -> Client<'_> {
    let mut client = project.client(VSCODE);
    client.status();
    client
}

#[test]
fn the_seal_is_checked_again_when_a_listed_file_changes() {
    let project = Project::new(SEALED);
    let mut client = project.client(VSCODE);
    project.write(SOURCE, "y\n");
    ends_with(&mut client, &["stale-candidate"]);
    project.write(SOURCE, "x\n");
    ends_with(&mut client, &[]);
    project.write("~/old.rs", "");
    ends_with(&mut client, &["invalid-manifest"]);
    fs::remove_file(project.path("~/old.rs")).unwrap();
    ends_with(&mut client, &[]);
    #[cfg(unix)]
    {
        fs::set_permissions(project.path(SOURCE), fs::Permissions::from_mode(0o755)).unwrap();
        ends_with(&mut client, &["stale-candidate"]);
    }
}

#[test]
fn a_source_folder_that_is_removed_and_made_again_is_still_followed() {
    let project = Project::new(SEALED);
    let mut client = project.client(VSCODE);
    for _ in 0..2 {
        project.remove_folder("~/src");
        ends_with(&mut client, &["invalid-manifest"]);
        project.write(SOURCE, "x\n");
        ends_with(&mut client, &[]);
        project.write(SOURCE, "y\n");
        ends_with(&mut client, &["stale-candidate"]);
    }
}

#[test]
fn a_note_is_checked_again_when_its_subject_changes() {
    let project = Project::new(SEALED);
    let mut client = project.client(VSCODE);
    project.write(
        "notes.md",
        "- NOTE-001: Why\n  SUBJECT: docs/deep/why.txt\n  QUOTE: seven days\n  BODY: Saturdays.\n",
    );
    ends_with(&mut client, &["stale-note"]);
    project.write("~/docs/deep/why.txt", "For seven days.\n");
    ends_with(&mut client, &[]);
    project.write("~/docs/deep/why.txt", "For nine days.\n");
    ends_with(&mut client, &["stale-note"]);
}

#[test]
fn a_gate_is_checked_again_when_its_inputs_change() {
    let project = Project::example("current");
    let mut client = loaded_client(&project);
    for name in ["~/src/new.py", "~/scripts/new/deep.txt"] {
        project.write(name, "");
        ends_with(&mut client, &["unmet-gate"]);
        fs::remove_file(project.path(name)).unwrap();
        ends_with(&mut client, &[]);
    }
    project.replace("~/src/shelf.py", "plot 9", "plot 7");
    client.shows("gates.md", "unmet-gate");
    project.replace("~/src/shelf.py", "plot 7", "plot 9");
    ends_with(&mut client, &[]);
}

#[test]
fn the_seal_is_checked_again_when_a_transcript_or_the_dispatch_changes() {
    let project = Project::example("current");
    let mut client = loaded_client(&project);
    for (name, code) in [
        ("references/gates/AC-001/run.log", "missing-transcript"),
        ("dispatch.json", "unsettled-dispatch"),
    ] {
        let sound = project.read(name);
        project.write(name, &sound[..sound.len() - 9]);
        ends_with(&mut client, &[code]);
        project.write(name, &sound);
        ends_with(&mut client, &[]);
        let top = name.split('/').next().unwrap();
        fs::rename(project.path(top), project.path(&format!("~/{top}"))).unwrap();
        ends_with(&mut client, &[code]);
        project.write(name, &sound);
        ends_with(&mut client, &[]);
    }
}

#[test]
fn a_plan_is_checked_again_when_its_predecessors_changes() {
    let project = Project::with_predecessor();
    let mut client = loaded_client(&project);
    let follows_plan = |client: &mut Client, plan| {
        project.write(plan, "y\n");
        client.shows("eng-review.md", "stale-predecessor");
        project.write(plan, "x\n");
        client.shows_only("eng-review.md", &["stale-readiness"]);
    };
    follows_plan(&mut client, "/work/shelf/plan.md");
    fs::create_dir(project.path("/archive")).unwrap();
    project.rename("/work/shelf", "/archive/shelf");
    client.agrees_with_check();
    follows_plan(&mut client, "/archive/shelf/plan.md");
}

#[test]
fn a_sealed_parent_is_finished_while_it_has_a_successor() {
    let without_digests = Project::new("//- state.md\nphase: seal\n//- seal.md\nVerdict: GO");
    for project in [Project::example("current"), without_digests] {
        let mut client = loaded_client(&project);
        let mut hears_finished = |expected: bool| {
            while client.next("devrites/statusChanged")["workspaces"][0]["finished"] != expected {}
        };
        project.write("/work/tools/state.md", "| sequence_parent | seed-swap |\n");
        hears_finished(true);
        project.remove_folder("/work/tools");
        hears_finished(false);
    }
}

#[test]
fn a_digest_goes_by_the_saved_text() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    client.open("plan.md");
    client.replace("plan.md", "first", "at once");
    ends_with(&mut client, &[]);
    client.save("plan.md");
    ends_with(&mut client, &["stale-readiness"]);
    assert_eq!(client.actions("eng-review.md", "SHA-256"), json!([]));
}

#[test]
fn typing_the_phase_seal_brings_its_findings() {
    let project = Project::new(SEALED);
    project.replace("state.md", "| seal |", "| review |");
    project.write(SOURCE, "y\n");
    let mut client = project.client(VSCODE);
    client.open("state.md");
    client.replace("state.md", "| review |", "| seal |");
    client.shows("evidence.md", "stale-candidate");
}

#[test]
fn a_manifest_links_its_present_files_and_none_outside_the_project() {
    let project = Project::new(SEALED);
    let mut client = project.client(VSCODE);
    let links = client.about(MANIFEST, "documentLink", json!({}));
    assert_eq!(each(&links, "/target"), [client.uri(SOURCE)]);
    assert_eq!(client.covered(MANIFEST, &links[0]["range"]), "src/a.rs");
    assert_eq!(
        client.look_up("definition", MANIFEST, "a.rs")[0]["uri"],
        client.uri(SOURCE)
    );
    for outside in ["../a.rs", "/a.rs"] {
        client.open_with(
            MANIFEST,
            &project.read(MANIFEST).replace("src/a.rs", outside),
        );
        client.open_with(
            "notes.md",
            &format!("- NOTE-001: Why\n  SUBJECT: {outside}\n  QUOTE: x\n  BODY: y\n"),
        );
        for name in [MANIFEST, "notes.md"] {
            assert_eq!(client.about(name, "documentLink", json!({})), json!([]));
            client.close(name);
        }
    }
}
