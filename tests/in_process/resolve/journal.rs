//! The journal: what is written to it, and which answers it shows to be lost.

use serde_json::{Value, json};

use super::{ANSWERED, OTHER, PAUSED, resolve};
use crate::support::{NOW, Project};

const JOURNAL: &str = "human/journal.jsonl";
const WORDING: &str = "Sort the shelf by sowing month?";

fn paused() -> Project {
    Project::new("//- use table-pause")
}

fn entries(project: &Project) -> Vec<Value> {
    let text = project.read(JOURNAL);
    text.lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// A line about [`OTHER`], in the first version of the format.
fn line(text: &str, hour: u8) -> String {
    format!(
        "{{\"version\":1,\"kind\":\"answered\",\"id\":\"{OTHER}\",\"question\":\"{WORDING}\",\
         \"text\":\"{text}\",\"at\":\"2026-03-05T{hour:02}:00:00Z\"}}\n"
    )
}

/// The message of each `lost-answer`.
fn lost(project: &Project) -> Vec<String> {
    let report = project.run(&["check", "--format", "json"]).json();
    let mut messages = Vec::new();
    for finding in report["findings"].as_array().unwrap() {
        if finding["code"] == "lost-answer" {
            assert_eq!(finding["severity"], "warning");
            messages.push(finding["message"].as_str().unwrap().to_owned());
        }
    }
    messages
}

#[track_caller]
fn has_lost(project: &Project, text: &str) {
    let messages = lost(project);
    assert!(
        messages.len() == 1 && messages[0].contains(&format!("\"{text}\"")),
        "{messages:?}"
    );
}

#[test]
fn each_answer_and_drop_of_a_person_gets_a_line_and_no_other_does() {
    let project = paused();
    resolve(&project, &["--human", "--dry-run", OTHER, "No"]).exits(0);
    resolve(&project, &[PAUSED, "A script's pick"]).exits(0);
    assert!(!project.path("human").exists());

    resolve(&project, &["--human", "--drop", OTHER]).exits(0);
    project.write("~/text", "One \"day\"\nor two");
    resolve(
        &project,
        &["--human", "--supersede", ANSWERED, "--file", "text"],
    )
    .exits(0);
    assert_eq!(
        entries(&project),
        [
            json!({ "version": 1, "kind": "dropped", "id": OTHER, "question": WORDING,
                    "text": "dropped", "at": NOW }),
            json!({ "version": 1, "kind": "answered", "id": "q-2026-03-05-003",
                    "question": "How long does a hold last?", "text": "One \"day\"\nor two",
                    "at": NOW, "raised_at": NOW, "supersedes": ANSWERED,
                    "overturns": { "text": "Seven days.", "mentions": 0 } }),
        ]
    );
    assert_eq!(lost(&project), [""; 0]);
}

#[test]
fn a_stale_copy_shows_in_check_the_inbox_and_show() {
    let project = paused();
    let stale = project.read("questions.md");
    resolve(&project, &["--human", OTHER, "By colour"]).exits(0);
    project.write("questions.md", stale);
    has_lost(&project, "By colour");
    let inbox = project.run(&["inbox", "--format", "json"]).json();
    assert_eq!(inbox["items"][0]["earlier_answer"], json!(null));
    assert_eq!(inbox["items"][1]["earlier_answer"], "By colour");
    let shown = project.run(&["show", OTHER, "--format", "json"]).json();
    assert_eq!(shown["earlier_answer"], "By colour");

    resolve(&project, &["--human", OTHER, "By name"]).exits(0);
    assert_eq!(lost(&project), [""; 0]);
}

#[test]
fn a_question_that_an_agent_has_closed_with_another_text_needs_a_person() {
    let project = Project::new("//- use table-pause");
    resolve(&project, &[PAUSED, "Yes"]).exits(0);
    project.write(JOURNAL, line("By colour", 9));
    resolve(&project, &[OTHER, "By month"]).exits(0);
    has_lost(&project, "By colour");
    let item = project.run(&["inbox", "--format", "json"]).json()["items"][0].take();
    assert_eq!(item["state"], "stuck");
    assert!(
        item["command"].as_str().unwrap().ends_with("--again"),
        "{item}"
    );
    let status = project.run(&["status", "--format", "json"]).json();
    assert_eq!(
        status["workspaces"][0]["next_command"],
        format!("devrites-lsp resolve {OTHER} --again")
    );
}

#[test]
fn a_blocking_question_that_is_open_again_is_not_blamed_on_the_agent() {
    let project = paused();
    let stale = project.read("questions.md");
    resolve(&project, &["--human", PAUSED, "By post"]).exits(0);
    project.write("questions.md", stale);
    project
        .run(&["inbox"])
        .says("is open again")
        .never_says("has not paused");
}

#[test]
fn a_changed_answer_is_lost_with_the_question_that_held_it() {
    let project = paused();
    let stale = project.read("questions.md");
    resolve(&project, &["--human", "--supersede", ANSWERED, "Ten days"]).exits(0);
    resolve(
        &project,
        &["--human", "--supersede", "q-2026-03-05-003", "A month"],
    )
    .exits(0);
    project.write("questions.md", stale);
    has_lost(&project, "A month");
    resolve(&project, &["--human", "--supersede", ANSWERED, "A year"])
        .exits(0)
        .says("q-2026-03-05-005");
    assert_eq!(lost(&project), [""; 0]);
}

#[test]
fn another_question_with_the_id_a_moved_one_and_a_formatted_answer_lose_nothing() {
    let project = paused();
    project.write(JOURNAL, line("By *colour*", 9));
    has_lost(&project, "By *colour*");
    let open = project.read("questions.md");
    for text in [
        open.replace(WORDING, "Paint the shed?"),
        open.replace(OTHER, "q-7"),
    ] {
        project.write("questions.md", text);
        assert_eq!(lost(&project), [""; 0]);
    }
    project.write("questions.md", open);
    resolve(&project, &[OTHER, "By  _colour_"]).exits(0);
    assert_eq!(lost(&project), [""; 0]);
}

#[test]
fn an_answer_that_a_formatter_moved_to_the_margin_is_not_lost() {
    for (recorded, written, count) in [
        ("By month, then by name", "By month,\nthen by name", 0),
        ("Both:\\n* month\\n* name", "|\nBoth:\n\n- month\n- name", 0),
        ("Both:\\n* month", "|\n  Both:\n  - month", 0),
        ("By month, then by name", "By month,\nthen by colour", 1),
        ("By month", "By month, or not", 1),
    ] {
        let project = Project::new(&format!(
            "//- questions.md\n## {OTHER}\nstatus: answered\nquestion: {WORDING}\nanswer: {written}"
        ));
        project.write(JOURNAL, line(recorded, 9));
        assert_eq!(lost(&project).len(), count, "{written}");
    }
}

#[test]
fn torn_repeated_and_merged_lines_are_read_as_meant() {
    let (early, late) = (line("Early", 8), line("Late", 9));
    let torn = &line("Torn é", 10).into_bytes()[..line("Torn é", 10).find('é').unwrap() + 1];
    let unknown = line("Unknown", 11).replace("answered", "pondered");
    let newer = line("Newer", 11).replace("\"version\":1", "\"version\":2");
    let journals: [Vec<u8>; 7] = [
        format!("{late}{early}").into(),
        format!("{early}{late}{early}{late}").into(),
        format!("<<<<<<< ours\n{late}=======\n{early}>>>>>>> theirs\n").into(),
        format!("\u{feff}{late}\n\n{early}")
            .replace('\n', "\r\n")
            .into(),
        format!("{late}{unknown}{newer}\0\0\0\n[]\n{{}}\n").into(),
        [late.as_bytes(), torn].concat(),
        [torn, b"\n", late.trim_end().as_bytes()].concat(),
    ];
    for journal in journals {
        let project = paused();
        project.write(JOURNAL, &journal);
        has_lost(&project, "Late");

        let stale = project.read("questions.md");
        resolve(&project, &["--human", OTHER, "Latest"]).exits(0);
        assert!(
            std::fs::read(project.path(JOURNAL))
                .unwrap()
                .starts_with(&journal)
        );
        project.write("questions.md", stale);
        has_lost(&project, "Latest");
    }
}

#[test]
fn a_journal_that_cannot_be_written_fails_no_resolve_but_is_said() {
    let project = paused();
    project.write("human/journal.jsonl/in-the-way", "");
    resolve(&project, &["--human", PAUSED, "Yes"])
        .exits(0)
        .says("could not be added to human/journal.jsonl");
    project
        .run(&["check"])
        .exits(1)
        .says("journal.jsonl is not a regular file");
}

#[cfg(unix)]
#[test]
fn the_journal_is_as_private_as_the_questions_and_follows_no_link() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = paused();
    fs::set_permissions(project.path("questions.md"), Permissions::from_mode(0o600)).unwrap();
    resolve(&project, &["--human", PAUSED, "Yes"]).exits(0);
    let mode = fs::metadata(project.path(JOURNAL))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);

    let project = paused();
    project.write("~/elsewhere/file", "");
    symlink(project.path("~/elsewhere"), project.path("human")).unwrap();
    resolve(&project, &["--human", PAUSED, "Yes"])
        .exits(0)
        .says("symbolic link");
    assert!(!project.path("~/elsewhere/journal.jsonl").exists());
}
