//! The editor, the agent and the server's own threads, each going at its own pace.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::lsp::{ADVISORY, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
#[cfg(unix)]
use crate::support::client::uri_of;
use crate::support::client::{Client, HELIX, PLAIN, UNVERSIONED, each};

const ROUNDS: usize = 10;

#[test]
fn an_edit_that_comes_with_the_opening_is_warned_of_the_agents_write() {
    for _ in 0..ROUNDS {
        let (project, paused) = (Project::new("//- use base"), Project::new(PAUSED));
        let mut client = project.started_client(HELIX);
        client.open(QUESTIONS);
        client.edit(QUESTIONS, 2..2, "x");
        for name in [QUESTIONS, STATE] {
            project.write(name, paused.read(name));
        }
        let notice = client.shows(QUESTIONS, "stale-buffer");
        assert!(
            notice["message"]
                .as_str()
                .unwrap()
                .contains("saving would erase")
        );
        assert!(client.next_notice().contains(HOLDER));
        client.shows_only(STATE, &[]);
    }
}

#[test]
fn a_write_right_at_the_opening_does_not_make_the_buffer_unsaved() {
    for round in 0..ROUNDS {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(HELIX);
        let read_by_editor = project.read(QUESTIONS);
        let written_by_agent = format!("{read_by_editor}\n## q-9\nstatus: opne\n");
        if round % 2 == 0 {
            project.write(QUESTIONS, &written_by_agent);
        }
        client.open_with(QUESTIONS, &read_by_editor);
        project.write(QUESTIONS, &written_by_agent);
        client.shows(QUESTIONS, "invalid-question-status");
        client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
        assert!(project.read(QUESTIONS).ends_with("status: opne\n"));
    }
}

#[test]
fn notices_and_answers_come_while_a_sealed_workspace_keeps_changing() {
    let project = Project::new("//- use sealed");
    fs::rename(
        project.path("/work/seed-swap"),
        project.path("/work/sealed"),
    )
    .unwrap();
    project.write("~/src/a.rs", vec![b'x'; 4 << 20]);
    project.copy_from(&Project::new("//- use base"));
    let paused = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            // Ends by itself, should an assertion fail.
            for line in (0..20_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                project.write("/work/sealed/run.log", line.to_string());
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        });
        for name in [QUESTIONS, STATE] {
            project.write(name, paused.read(name));
        }
        assert!(client.next_notice().contains(HOLDER));
        assert_eq!(
            each(&client.status()["workspaces"], "/slug"),
            ["seed-swap", "sealed"]
        );
        assert!(
            !each(
                &client.request("workspace/symbol", json!({ "query": HOLDER })),
                "/name"
            )
            .is_empty()
        );
        is_done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn a_notice_comes_while_the_user_types_in_a_capability_spec() {
    const SPEC: &str = "/specs/shelf/spec.md";
    let (project, paused) = (
        Project::new(&format!("//- {SPEC}\n# Shelf")),
        Project::new(PAUSED),
    );
    let mut client = project.started_client(HELIX);
    client.open(SPEC);
    for name in [QUESTIONS, STATE] {
        project.write(name, paused.read(name));
    }
    for _ in 0..100_000 {
        client.edit(SPEC, 2..3, "S");
        client.diagnostics(SPEC);
        if !client.drain("window/showMessage").is_empty() {
            return;
        }
    }
    panic!("no notice came");
}

#[test]
fn settings_that_are_opened_with_unsaved_text_apply() {
    let project = Project::new("//- /lsp.toml\n[rules]");
    let mut client = project.started_client(HELIX);
    client.open_with("/lsp.toml", "[rules]\nopen-question = \"off\"\n");
    client.shows_only(QUESTIONS, &[]);
    client.close("/lsp.toml");
    client.shows_only(QUESTIONS, &["open-question"]);
}

#[test]
fn a_buffer_that_could_not_be_read_back_is_not_clean() {
    for (typed, cause) in [("\0".to_owned(), "NUL"), ("x".repeat(1 << 20), "1 MiB")] {
        let project = Project::new("//- use base");
        let mut client = project.started_client(HELIX);
        client.open("brief.md");
        client.edit("brief.md", 2..2, &typed);
        assert!(
            client.shows("brief.md", "unreadable-file")["message"]
                .as_str()
                .unwrap()
                .contains(cause)
        );
    }
}

#[cfg(unix)]
#[test]
fn unsaved_edits_under_any_uri_are_written_whatever_was_hovered() {
    let project = Project::new(PAUSED);
    let link = project.top().with_file_name("link");
    symlink(project.top(), &link).unwrap();
    let twin = uri_of(&link.join(".devrites/work/seed-swap/questions.md"));
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    client.open(&twin);
    client.edit(&twin, 2..2, "x");
    for hovered in [QUESTIONS, &twin] {
        client.about(
            hovered,
            "hover",
            json!({ "position": { "line": 0, "character": 0 } }),
        );
    }
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    assert!(project.read(QUESTIONS).starts_with("# xQuestions\n"));
    client.mirrors(QUESTIONS);
}

#[test]
fn two_commands_before_the_first_edit_lands_leave_the_buffer_clean() {
    for capabilities in [HELIX, UNVERSIONED] {
        let project = Project::new(PAUSED);
        let mut client = project.client(capabilities);
        client.open(QUESTIONS);
        // The client takes in no message, and so applies no edit, until both are on the disk.
        let requests = [HOLDER, ADVISORY].map(|id| client.start(RESOLVE, STATE, id, Some("Yes")));
        for _ in 0..6000 {
            if project.read(QUESTIONS).matches("answer: Yes").count() == 2 {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        for request in &requests {
            client.reply(request).unwrap();
        }
        client.mirrors(QUESTIONS);
        client.shows_only(QUESTIONS, &[]);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_root_whose_target_is_made_anew_is_followed() {
    let (project, model) = (Project::empty(), Project::new("//- use base"));
    let create_target = || {
        for (path, text) in model.snapshot() {
            project.write(
                &format!("~/{}", path.replace(".devrites", "data/rites")),
                text,
            );
        }
    };
    create_target();
    symlink("data/rites", project.path("~/.devrites")).unwrap();
    let mut client = project.started_client(HELIX);
    let root = uri_of(&project.path("~/.devrites"));
    project.remove_folder("~/data/rites");
    client.shows(&root, "unreadable-file");
    create_target();
    client.shows_only(&root, &[]);
    client.shows(QUESTIONS, "open-question");
    project.replace(STATE, "running", "runing");
    client.shows(STATE, "unknown-status");
}

#[test]
fn the_log_can_be_turned_up_and_holds_no_text_of_a_file() {
    let project = Project::new("//- use base");
    let mut client = Client::spawn(&project, project.command(&[]).env("DEVRITES_LOG", "debug"));
    client.initialize(PLAIN, json!({}));
    client.open_with(QUESTIONS, "A secret.\n");
    client.diagnostics(QUESTIONS);
    let log = client.wire.take_log();
    assert!(
        log.contains("event: opened file:") && log.contains("effect: publish "),
        "{log}"
    );
    assert!(!log.contains("secret"));
}

#[test]
fn a_file_time_in_the_future_does_not_hide_unsaved_edits() {
    let project = Project::new(PAUSED);
    let file = fs::File::open(project.path(QUESTIONS)).unwrap();
    let tomorrow = std::time::SystemTime::now() + std::time::Duration::from_secs(86_400);
    file.set_modified(tomorrow).unwrap();
    let mut client = project.client(HELIX);
    let typed = project.read(QUESTIONS) + "\n## q-9\nstatus: opne\n";
    client.open_with(QUESTIONS, &typed);
    client.shows(QUESTIONS, "invalid-question-status");
}
