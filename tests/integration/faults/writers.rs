//! Writers that race, wait, stop halfway or are killed.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::lsp::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::client::{Client, HELIX};
use crate::support::{Outcome, Project};

const ANSWER: [&str; 3] = ["resolve", HOLDER, "By post"];

fn start(project: &Project, arguments: &[&str]) -> Child {
    project
        .command(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn hold_lock(project: &Project) -> File {
    let lock = File::create(project.path(".lock")).unwrap();
    lock.lock().unwrap();
    lock
}

#[test]
fn forty_writers_lose_no_answer_and_each_question_has_one_winner() {
    let project = Project::new("//- use base");
    let ids: Vec<String> = (10..20).map(|number| format!("q-{number}")).collect();
    let each = |line: fn(&String) -> String| ids.iter().map(line).collect::<String>();
    project.write(
        QUESTIONS,
        each(|id| format!("## {id}\nstatus: open\ngate: blocking\n")),
    );
    project.replace(STATE, "running", "awaiting_human");
    project.write(
        STATE,
        project.read(STATE) + "\n## Awaiting human\n" + &each(|id| format!("- qid: {id}\n")),
    );

    let requests: Vec<_> = ids
        .iter()
        .cycle()
        .zip(0..40)
        .map(|(id, writer)| (id, format!("<{writer}>")))
        .collect();
    let writers: Vec<_> = requests
        .iter()
        .map(|(id, answer)| start(&project, &["resolve", id, answer]))
        .collect();
    let outputs: Vec<_> = writers
        .into_iter()
        .map(|writer| writer.wait_with_output().unwrap())
        .collect();
    let mut winners = Vec::new();
    for ((id, answer), output) in requests.iter().zip(outputs) {
        // On a slow disk the last in the queue give up on the lock, having written nothing.
        let gave_up = String::from_utf8_lossy(&output.stderr).contains("has held the lock");
        let status = if gave_up {
            project.run(&["resolve", id, answer]).status
        } else {
            output.status.code()
        };
        assert!(matches!(status, Some(0 | 4)), "{status:?}");
        winners.extend((status == Some(0)).then_some((id, answer)));
    }
    winners.sort();
    let block = |(id, answer): &(&&String, &String)| {
        format!(
            "## {id}\nstatus: answered\ngate: blocking\nanswered_at: 2026-03-05T10:00:00Z\nanswer: {answer}\n"
        )
    };
    assert_eq!(
        project.read(QUESTIONS),
        winners.iter().map(block).collect::<String>()
    );
    let state = project.read(STATE);
    assert!(
        ids.iter()
            .all(|id| state.matches(&format!("resolved {id}\n")).count() == 1),
        "{state}"
    );
    assert!(
        state.contains("| status | running |") && !state.contains("qid"),
        "{state}"
    );
}

/// Kills a writer once `is_time`, checks what it left, and repeats the request.
fn kill_and_repeat(finished: &Project, mut is_time: impl FnMut(&Project) -> bool) {
    let project = Project::new(PAUSED);
    let read = |project: &Project| [QUESTIONS, STATE].map(|name| project.read(name));
    let ([old_questions, old_state], [new_questions, new_state]) = (read(&project), read(finished));
    let mut writer = start(&project, &ANSWER);
    while !is_time(&project) && writer.try_wait().unwrap().is_none() {}
    writer.kill().and_then(|()| writer.wait()).unwrap();

    let left = read(&project);
    let stages = [
        [old_questions, old_state.clone()],
        [new_questions.clone(), old_state],
        [new_questions, new_state],
    ];
    assert!(stages.contains(&left), "{left:#?}");
    project
        .run(&ANSWER)
        .exits(if left == stages[2] { 4 } else { 0 });
    assert_eq!(project.snapshot(), finished.snapshot());
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files_and_a_repeat_finishes() {
    let (finished, began) = (Project::new(PAUSED), Instant::now());
    finished.run(&ANSWER).exits(0);
    let whole_run = began.elapsed();
    for step in 0..12 {
        let mut began = None;
        kill_and_repeat(&finished, |_| {
            began.get_or_insert_with(Instant::now).elapsed() >= whole_run * step / 12
        });
    }
    for _ in 0..4 {
        for name in [".lock", ".questions.md.staged", ".state.md.staged"] {
            kill_and_repeat(&finished, |project| project.path(name).exists());
        }
        kill_and_repeat(&finished, |project| {
            project.read(QUESTIONS) == finished.read(QUESTIONS)
        });
    }
}

fn failing_to_rename(name: &str, mut command: Command) -> Command {
    command.env("DEVRITES_TEST_FAILED_RENAME", name);
    command
}

#[test]
fn a_failed_rename_says_how_far_the_request_got_and_a_repeat_finishes() {
    let finished = Project::new(PAUSED);
    finished.run(&ANSWER).exits(0);
    for (name, said) in [
        (QUESTIONS, "cannot write"),
        (STATE, "questions.md is written, but state.md is not"),
    ] {
        let project = Project::new(PAUSED);
        let before = project.read(name);
        Outcome::of(&mut failing_to_rename(name, project.command(&ANSWER)))
            .exits(1)
            .says(said);
        assert_eq!(project.read(name), before);
        project.run(&ANSWER).exits(0);
        assert_eq!(project.snapshot(), finished.snapshot());
    }
}

#[test]
fn an_editor_learns_whether_a_failed_command_is_half_done_and_can_repeat_it() {
    let finished = Project::new(PAUSED);
    finished.run(&ANSWER).exits(0);
    for (name, half_done) in [(QUESTIONS, json!(null)), (STATE, json!(true))] {
        for text in [Some("By post"), None] {
            let project = Project::new(PAUSED);
            let mut client =
                Client::spawn(&project, &mut failing_to_rename(name, project.command(&[])));
            client.initialize(HELIX, json!({}));
            client.open(QUESTIONS);
            if text.is_none() {
                client.type_answer(" By post");
            }
            let data = client.run(RESOLVE, HOLDER, text).unwrap_err()["data"].take();
            assert_eq!(data["half_done"], half_done);
            assert_eq!(
                data["reload"][0]["uri"] == client.uri(QUESTIONS),
                half_done == true
            );
            client.run(RESOLVE, HOLDER, text).unwrap();
            assert_eq!(project.snapshot(), finished.snapshot());
        }
    }
}

#[test]
fn what_a_killed_writer_staged_is_no_finding_and_goes_with_the_next_request() {
    let project = Project::new(PAUSED);
    let (findings, files) = (project.findings(&["--gate"]), project.snapshot());
    [".questions.md.staged", ".state.md.staged"]
        .into_iter()
        .for_each(|name| project.write(name, "## q-"));
    assert_eq!(project.findings(&["--gate"]), findings);
    project.run(&["resolve", "q-none", "Yes"]).exits(3);
    assert_eq!(project.snapshot(), files);
}

#[test]
fn a_lock_that_stays_held_is_a_refusal_in_both_places() {
    let project = Project::new(PAUSED);
    let (_lock, mut client) = (hold_lock(&project), project.client(HELIX));
    let writer = start(&project, &ANSWER);
    client.refuses(RESOLVE, HOLDER, Some("By post"), "has held the lock");
    let output = writer.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("has held the lock")
    );
}

#[test]
fn waiting_for_the_lock_holds_up_nothing_else() {
    let project = Project::new(PAUSED);
    let (lock, mut client) = (hold_lock(&project), project.client(HELIX));
    let waiting = client.start(RESOLVE, STATE, HOLDER, Some("By post"));
    client.open("brief.md");
    assert_eq!(
        client.status()["workspaces"][0]["paused_on"],
        json!([HOLDER])
    );
    drop(lock);
    client.reply(&waiting).unwrap();
}

#[test]
fn an_answer_that_is_typed_on_while_the_lock_is_awaited_is_not_recorded() {
    let project = Project::new(PAUSED);
    let (lock, mut client, before) = (
        hold_lock(&project),
        project.client(HELIX),
        project.read(QUESTIONS),
    );
    client.open(QUESTIONS);
    client.type_answer(" By lot");
    let waiting = client.start(RESOLVE, STATE, HOLDER, None);
    client.replace(QUESTIONS, "By lot", "By lot, unless th");
    client.diagnostics(QUESTIONS);
    drop(lock);
    assert!(
        client.reply(&waiting).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("typed answer changed")
    );
    assert_eq!(project.read(QUESTIONS), before);
}

#[test]
fn a_command_that_is_cancelled_while_it_waits_for_the_lock_writes_nothing() {
    let project = Project::new(PAUSED);
    let (lock, mut client) = (hold_lock(&project), project.client(HELIX));
    client.open(STATE);
    let waiting = client.start(RESOLVE, STATE, HOLDER, Some("By post"));
    client.round_trip(STATE);
    client.notify("$/cancelRequest", json!({ "id": waiting }));
    assert_eq!(client.reply(&waiting).unwrap_err()["code"], -32800);
    drop(lock);
    client.run(RESOLVE, HOLDER, Some("By hand")).unwrap();
    assert!(!project.read(QUESTIONS).contains("By post"));
}

#[test]
fn the_reply_to_a_command_that_is_cancelled_later_tells_what_was_written() {
    for milliseconds in [0, 10, 30] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(HELIX);
        // A fresh write keeps the command waiting, with the lock, for the file to settle.
        project.write(STATE, project.read(STATE));
        let request = client.start(RESOLVE, STATE, HOLDER, Some("By post"));
        std::thread::sleep(Duration::from_millis(milliseconds));
        client.notify("$/cancelRequest", json!({ "id": request }));
        let is_written = client.reply(&request).is_ok();
        let second = client.run(RESOLVE, HOLDER, Some("By hand"));
        assert_eq!(second.is_err(), is_written);
        assert_eq!(project.read(QUESTIONS).contains("By post"), is_written);
    }
}

#[test]
fn a_held_lock_keeps_a_fix_from_the_files() {
    let project = Project::new("");
    project.replace(STATE, "## Log", "### Log");
    let lock = std::fs::File::create(project.path(".lock")).unwrap();
    lock.lock().unwrap();
    let before = project.snapshot();
    project
        .run(&["check", "--fix"])
        .exits(1)
        .says("has held the lock")
        .says("unread-field");
    assert_eq!(project.snapshot(), before);
}
