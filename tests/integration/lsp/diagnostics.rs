//! What is published, and when.

use serde_json::{Value, json};

use super::{PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each, items};

const PUBLISH: &str = "textDocument/publishDiagnostics";

#[test]
fn closed_files_show_what_check_finds() {
    let project =
        Project::new("//- use bullet-pause\n//- plan.md\n# Plan\n//- /AFK\nmax_slices: 🌱 many");
    for capabilities in [HELIX, VSCODE] {
        let mut client = project.client(capabilities);
        assert!(client.agrees_with_check().len() >= 5);
        for message in client.drain(PUBLISH) {
            assert_eq!(message.get("version"), None);
            assert!(
                each(&message["diagnostics"], "/source")
                    .iter()
                    .all(|source| *source == "devrites")
            );
        }
    }
}

#[test]
fn a_finding_about_two_files_links_the_other() {
    let project = Project::new("//- plan.md\n# Plan");
    let mut client = project.client(VSCODE);
    let place = client.shows("plan.md", "stub-section")["relatedInformation"][0]["location"].take();
    assert_eq!(place["uri"], client.uri(STATE));
    assert_eq!(client.covered(STATE, &place["range"]), "build");
}

#[test]
fn a_change_is_answered_with_its_version_and_other_files_stay_quiet() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client.open("brief.md");
    client.round_trip("brief.md");
    client.drain(PUBLISH);
    client.replace("brief.md", "# Brief", "# The brief");
    client.round_trip("brief.md");
    assert_eq!(
        client.drain(PUBLISH),
        [json!({ "uri": client.uri("brief.md"), "version": 2, "diagnostics": [] })]
    );
}

#[test]
fn typing_in_one_file_changes_the_findings_of_another_until_it_is_closed() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client.replace(QUESTIONS, "## q-2026-03-05-001", "## q-2026-03-05-007");
    client.shows(STATE, "awaiting-unknown-question");
    client.close(QUESTIONS);
    client.agrees_with_check();
}

#[test]
fn a_buffer_that_was_never_saved_is_checked() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open_with("answers.batch", "q-2026-03-05-001 has no colon\n");
    client.open_with("/AFK", "max_slices: many\n");
    assert_eq!(client.codes("answers.batch"), ["invalid-batch-line"]);
    assert_eq!(client.codes("/AFK"), ["invalid-afk-config"]);
    client.close("answers.batch");
    client.close("/AFK");
    client.agrees_with_check();
}

#[test]
fn the_gate_setting_comes_at_the_start_or_later() {
    let project = Project::new(PAUSED);
    let mut client =
        project.client_with(VSCODE, json!({ "initializationOptions": { "gate": true } }));
    assert_eq!(client.shows(QUESTIONS, "open-question")["severity"], 1);
    for unrelated in [
        Value::Null,
        json!({ "gate": false }),
        json!({ "devrites": { "gate": "no" } }),
        json!([1]),
    ] {
        client.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": unrelated }),
        );
    }
    client.shows_findings(&project.findings(&["--gate"]));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "devrites": { "gate": false } } }),
    );
    client.agrees_with_check();
}

#[test]
fn lsp_toml_changes_a_live_server() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    project.write("/lsp.toml", "[rules]\nopen-question = \"off\"\n");
    client.shows_only(QUESTIONS, &[]);
    project.write("/lsp.toml", "[rules]\nopen-qestion = \"off\"\n");
    client.shows("/lsp.toml", "invalid-config");
    client.shows(QUESTIONS, "open-question");
    client.open("/lsp.toml");
    client.replace("/lsp.toml", "qestion", "question");
    client.shows_only(QUESTIONS, &[]);
    client.close("/lsp.toml");
    std::fs::remove_file(project.path("/lsp.toml")).unwrap();
    assert_eq!(client.agrees_with_check().len(), 1);
}

#[test]
fn archived_work_shows_nothing_and_offers_no_command() {
    let project = Project::new(
        "//- /archive/old/state.md\nphase?\n//- /archive/old/questions.md\n## q-1\nstatus: open",
    );
    let (mut client, name) = (project.client(HELIX), "/archive/old/questions.md");
    client.open(name);
    client.agrees_with_check();
    assert_eq!(client.actions(name, "q-1"), json!([]));
}

#[test]
fn documents_outside_devrites_get_empty_answers() {
    let project = Project::new("//- ~/questions.md\n## q-1\nstatus: open\ngate: blocking");
    let mut client = project.client(VSCODE);
    client.drain(PUBLISH);
    let start = json!({ "line": 0, "character": 4 });
    for name in [
        "~/questions.md",
        "untitled:Untitled-1",
        "git:/project/.devrites/work/a/questions.md?HEAD",
    ] {
        client.open_with(name, &project.read("~/questions.md"));
        client.replace(name, "open", "opne");
        for (method, params) in super::requests_at(&start) {
            assert!(
                items(&client.about(name, method, params)).is_empty(),
                "{method} in {name}"
            );
        }
    }
    client.shows(QUESTIONS, "open-question");
    for published in client.drain(PUBLISH) {
        assert_eq!(published["uri"], client.uri(QUESTIONS));
    }
}

#[test]
fn a_fault_of_the_disks_bytes_shows_though_the_editor_converted_them() {
    let project = Project::new("//- use base");
    project.write("brief.md", b"# Brief\n\nCaf\xe9\n");
    let mut client = project.client(VSCODE);
    client.open_with("brief.md", "# Brief\n\nCafé\n");
    assert_eq!(client.codes("brief.md"), ["unreadable-file"]);
    client.save("brief.md");
    client.shows_only("brief.md", &[]);
}

#[test]
fn editing_a_closed_question_is_flagged_until_it_is_undone_or_saved() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    client.open(QUESTIONS);
    for (old, new) in [
        ("Seven days.", "Nine days."),
        ("status: answered", "status: dropped"),
    ] {
        client.replace(QUESTIONS, old, new);
        let range = client.shows(QUESTIONS, "edited-history")["range"].take();
        assert!(new.ends_with(&client.covered(QUESTIONS, &range)));
        client.replace(QUESTIONS, new, old);
        assert_eq!(client.codes(QUESTIONS), ["open-question"]);
    }
    client.replace(QUESTIONS, "a hold last?", "a hold last, in days?");
    assert_eq!(client.codes(QUESTIONS), ["open-question"]);
    let text = client.text(QUESTIONS);
    client.edit(
        QUESTIONS,
        text.find("## q-").unwrap()..text.rfind("## q-").unwrap(),
        "",
    );
    client.shows(QUESTIONS, "edited-history");
    client.save(QUESTIONS);
    client.agrees_with_check();
}
