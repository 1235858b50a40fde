//! One file under many spellings, and spellings that lead where no command may write.

#[cfg(unix)]
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::lsp::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each};

#[test]
fn a_drive_letter_names_one_file_however_it_is_written() {
    let project = Project::empty();
    let mut client = project.client(VSCODE);
    let [escaped, plain] =
        ["c%3A", "C:"].map(|drive| format!("file:///{drive}/My%20beds/.devrites/work/a"));
    client.open_with(
        &format!("{escaped}/state.md"),
        "- Status: awaiting_human\n- qid: q-1\n",
    );
    client.open_with(
        &format!("{plain}/questions.md"),
        "## q-1\nstatus: dropped\n",
    );
    let finding = client.shows(&format!("{escaped}/state.md"), "awaiting-closed-question");
    assert_eq!(
        finding["relatedInformation"][0]["location"]["uri"],
        format!("{plain}/questions.md")
    );
    assert_eq!(
        each(
            &client.about(
                &format!("{escaped}/questions.md"),
                "documentSymbol",
                json!({})
            ),
            "/name"
        ),
        ["q-1"]
    );
}

#[test]
fn a_file_opened_under_other_escapes_shows_its_findings_once() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let respelt = client
        .uri(QUESTIONS)
        .replace("%C3%A9", "%c3%a9")
        .replace(".devrites", "%2Edevrites")
        .replace('-', "%2D");
    client.open(&respelt);
    client.agrees_with_check();
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    client.next("workspace/applyEdit");
    assert_eq!(client.text(&respelt), project.read(QUESTIONS));
    client.close(&respelt);
    client.agrees_with_check();
}

#[test]
fn a_uri_with_raw_blanks_and_letters_is_understood() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let raw = client.uri(STATE).replace("%20", " ").replace("%C3%A9", "é");
    client.open_with(&raw, "- Phase: biuld\n");
    client.shows(STATE, "invalid-phase");
}

#[test]
fn two_buffers_of_one_file_are_kept_apart() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    let twin = client.uri(STATE).replace("state.md", "st%61te.md");
    client.open(STATE);
    client.open(&twin);
    client.edit(&twin, 0..0, "A new first line.\n\n");
    client.replace(STATE, "| build |", "| biuld |");
    assert_eq!(client.codes(STATE), ["invalid-phase"]);
    client.replace(&twin, "running", "runing");
    assert_eq!(client.codes(&twin), ["unknown-status"]);
    client.close(&twin);
    client.shows(STATE, "invalid-phase");
}

#[cfg(unix)]
#[test]
fn no_command_writes_outside_a_workspace() {
    let project = Project::new(PAUSED);
    for folder in [
        "~/elsewhere/",
        "~/elsewhere/inner/",
        "/",
        "/work/",
        "/archive/old/",
        "/specs/shelf/",
        "copy/",
    ] {
        [STATE, QUESTIONS]
            .into_iter()
            .for_each(|name| project.write(&format!("{folder}{name}"), project.read(name)));
    }
    project.write("/work/half/questions.md", project.read(QUESTIONS));
    for (link, target) in [
        ("/work/linked", "~/elsewhere"),
        ("/work/half/state.md", "~/elsewhere/state.md"),
        ("~/a/.devrites/work", "~/elsewhere"),
        ("~/b/.devrites", "~/.devrites"),
    ] {
        fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        symlink(project.path(target), project.path(link)).unwrap();
    }
    let (mut client, before) = (project.client(HELIX), project.snapshot());
    let work = client.uri("/work");
    let detours = [
        "../../elsewhere",
        "%2e%2e/%2E%2E/elsewhere",
        "..%2F..%2Felsewhere",
        "seed-swap%2F..",
        "a%00b",
    ];
    let folders = [
        "~/elsewhere",
        "~/.devrites",
        "/work",
        "/archive/old",
        "/specs/shelf",
        "/work/linked",
        "/work/half",
    ];
    let linked = ["~/a/.devrites/work/inner", "~/b/.devrites/work/seed-swap"];
    let targets = folders
        .into_iter()
        .chain(linked)
        .map(|name| client.uri(name));
    for folder in Vec::from_iter(targets.chain(detours.map(|detour| format!("{work}/{detour}")))) {
        let request = client.start(RESOLVE, &format!("{folder}/state.md"), HOLDER, Some("Yes"));
        assert_eq!(client.reply(&request).expect_err(&folder)["code"], -32803);
    }
    assert_eq!(project.snapshot(), before);
    assert!(
        !project.path("~/elsewhere/.lock").exists()
            && !project.path("~/elsewhere/inner/.lock").exists()
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_the_lock_or_a_staged_file_is_not_written_through() {
    let project = Project::new("//- use table-pause\n//- ~/precious\nKeep this.");
    for (name, target) in [(".lock", "~/absent"), (".state.md.staged", "~/precious")] {
        symlink(project.path(target), project.path(name)).unwrap();
    }
    project
        .run(&["resolve", HOLDER, "Yes"])
        .exits(1)
        .says(".lock");
    fs::remove_file(project.path(".lock")).unwrap();
    project.run(&["resolve", HOLDER, "Yes"]).exits(0);
    assert!(project.read("~/precious") == "Keep this.\n" && !project.path("~/absent").exists());
}
