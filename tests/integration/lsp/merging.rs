//! A command writes the unsaved edits with the answer, and asks before it lets anything on disk go.

use serde_json::{Value, json};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{Client, VSCODE, each, items};

const APPENDED: &str = "\n## q-9\nstatus: open\ngate: advisory\n";

/// A client that has had both files open for a while.
fn editing(project: &Project) -> Client<'_> {
    let mut client = project.client_with(VSCODE, manages_buffers());
    for name in [QUESTIONS, STATE] {
        client.open(name);
        client.diagnostics(name);
    }
    client
}

fn append_question(project: &Project) {
    project.write(QUESTIONS, project.read(QUESTIONS) + APPENDED);
}

impl Client<'_> {
    fn set_text(&mut self, name: &str, text: &str) {
        self.send_changes(name, json!([{ "text": text }]), text.into());
    }

    /// Reloads the buffer, and presses Ctrl+Z.
    fn reload_and_undo(&mut self, name: &str) {
        let before = self.text(name);
        self.shows(name, "stale-buffer");
        self.reload(name);
        self.diagnostics(name);
        self.set_text(name, &before);
    }

    /// Asserts that an answer writes nothing, and gives what the user is asked.
    #[track_caller]
    fn is_asked(&mut self) -> Value {
        let before = self.project.snapshot();
        let mut error = self.answer_with(json!({})).unwrap_err();
        assert_eq!(self.project.snapshot(), before);
        assert!(error["data"]["ask"].is_object(), "{error}");
        error["data"]["ask"].take()
    }

    /// Answers again, with the choice of `ask` whose title starts so.
    fn decide(&mut self, ask: &Value, start: &str) -> Result<Value, Value> {
        let choice = items(&ask["choices"])
            .iter()
            .find(|choice| choice["title"].as_str().unwrap().starts_with(start))
            .unwrap_or_else(|| panic!("no {start:?} in {ask:#}"));
        self.answer_with(json!({ "decisions": [choice["decision"]] }))
    }

    /// Does what VS Code does a second after the last key.
    fn save_automatically(&mut self, name: &str) {
        let edits = self.about(name, "willSaveWaitUntil", json!({ "reason": 2 }));
        for edit in edits.as_array().into_iter().flatten() {
            let bytes = self.bytes(&self.text(name), &edit["range"]);
            self.edit(name, bytes, edit["newText"].as_str().unwrap());
        }
        self.save(name);
    }
}

#[test]
fn the_reply_names_each_buffer_to_reload_with_its_version() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.type_answer(" No");
    let reply = client.run(RESOLVE, HOLDER, None).unwrap();
    assert_eq!(
        reply["reload"],
        json!([
            { "uri": client.uri(QUESTIONS), "version": 2 },
            { "uri": client.uri(STATE), "version": 1 },
        ])
    );
}

#[test]
fn edits_apart_from_the_agents_are_merged_and_so_is_one_on_the_last_line() {
    for (old, new) in [
        ("# Questions\n", "# Questions\nMine.\n"),
        ("spring meeting\n", "spring meeting, soon\n"),
    ] {
        for newline in ["\n", "\r\n"] {
            let project = Project::new(PAUSED);
            let mut client = editing(&project);
            client.replace(QUESTIONS, old, new);
            let on_disk = project.read(QUESTIONS) + APPENDED;
            project.write(QUESTIONS, on_disk.replace('\n', newline));
            client.answer_with(json!({})).unwrap();

            let twin = Project::new(PAUSED);
            twin.write(QUESTIONS, on_disk.replace(old, new).replace('\n', newline));
            twin.run(&["resolve", HOLDER, "No"]).exits(0);
            assert_eq!(project.snapshot(), twin.snapshot());
        }
    }
}

#[test]
fn a_refused_command_writes_no_edits_either() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "# Questions", "# Mine");
    client.refuses(RESOLVE, "q-2026-03-02-001", Some("No"), "already answered");
}

#[test]
fn edits_to_one_line_are_the_users_to_decide_and_no_choice_costs_an_appended_question() {
    for (choice, has_mine, has_theirs) in [
        ("Keep both", true, true),
        ("Discard my edits", false, true),
        ("Save my version", true, false),
    ] {
        let project = Project::new(PAUSED);
        let mut client = editing(&project);
        client.replace(QUESTIONS, "spring meeting", "autumn fair");
        project.replace(QUESTIONS, "spring meeting", "summer party");
        append_question(&project);
        let ask = client.is_asked();
        assert_eq!(ask["uri"], client.uri(QUESTIONS));
        assert!(ask["title"].to_string().contains("summer party"), "{ask}");
        client.decide(&ask, choice).unwrap();
        let written = project.read(QUESTIONS);
        assert_eq!(written.contains("autumn fair"), has_mine, "{written}");
        assert_eq!(written.contains("summer party"), has_theirs, "{written}");
        assert!(written.contains("answer: No\n") && written.ends_with(APPENDED));
    }
}

#[test]
fn a_decision_holds_only_for_what_the_user_was_shown() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "sowing month?", "colour?");
    project.replace(QUESTIONS, "sowing month?", "name?");
    let ask = client.is_asked();
    project.replace(QUESTIONS, "by name?", "by height?");
    let error = client.decide(&ask, "Save my version").unwrap_err();
    assert!(
        error["data"]["ask"]["title"]
            .to_string()
            .contains("by height?")
    );
}

#[test]
fn a_merge_by_hand_needs_no_decision() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "sowing month?", "colour?");
    project.replace(QUESTIONS, "sowing month?", "name?");
    client.is_asked();
    client.replace(QUESTIONS, "colour?", "name?\nnote: or by colour");
    client.answer_with(json!({})).unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .contains("name?\nnote: or by colour\n")
    );
}

#[test]
fn a_merge_by_hand_counts_though_the_title_above_it_is_edited() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "# Questions\n", "# Mine\nTheirs.\n");
    project.replace(QUESTIONS, "# Questions\n", "# Questions\nTheirs.\n");
    client.answer_with(json!({})).unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .starts_with("# Mine\nTheirs.\n\n## ")
    );
}

#[test]
fn the_same_answer_to_another_question_is_no_merge_by_hand() {
    let question = |id: &str, answer: &str| format!("## {id}\nstatus: open\nanswer:{answer}\n");
    let project = Project::new("//- use base");
    project.write(QUESTIONS, question("q-1", "") + &question("q-2", ""));
    let mut client = editing(&project);
    client.set_text(
        QUESTIONS,
        &(question("q-1", " yes") + &question("q-2", "\nMine.")),
    );
    project.write(QUESTIONS, question("q-1", "") + &question("q-2", " yes"));
    client.run(RESOLVE, "q-1", None).unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .ends_with(&question("q-2", " yes\nMine."))
    );
}

#[test]
fn an_edit_that_removes_a_question_an_answer_or_a_pause_is_named_first() {
    let removed_heading = format!("## {ADVISORY}\nstatus: open\ngate: advisory\n");
    for (name, old, new, loss) in [
        (
            QUESTIONS,
            &*removed_heading,
            "## Gone\n",
            "remove the question q-2026-03-05-002",
        ),
        (
            QUESTIONS,
            "Seven days",
            "Ten days",
            "overwrite q-2026-03-02-001",
        ),
        (
            STATE,
            "| question_id | q-2026-03-05-001 |\n",
            "",
            "remove the pause on q-2026-03-05-001",
        ),
    ] {
        let project = Project::new(PAUSED);
        let mut client = editing(&project);
        client.replace(name, old, new);
        let ask = client.is_asked();
        let titles = each(&ask["choices"], "/title");
        assert!(
            ask["title"].to_string().contains(loss) && titles[1].contains(loss),
            "{ask}"
        );
        client.decide(&ask, "Discard my edits").unwrap();
        assert!(project.read(QUESTIONS).contains("Seven days"));
    }
}

#[test]
fn an_undone_reload_erases_no_question_of_the_agents() {
    for is_closed_and_opened in [false, true] {
        let project = Project::new(PAUSED);
        let mut client = editing(&project);
        let before = client.text(QUESTIONS);
        append_question(&project);
        if is_closed_and_opened {
            client.close(QUESTIONS);
            client.open(QUESTIONS);
            client.diagnostics(QUESTIONS);
            client.set_text(QUESTIONS, &before);
        } else {
            client.reload_and_undo(QUESTIONS);
        }
        client.type_answer(" By post");
        client.run(RESOLVE, HOLDER, None).unwrap();
        let written = project.read(QUESTIONS);
        assert!(written.contains("answer: By post\n") && written.ends_with(APPENDED));
    }
}

#[test]
fn an_undone_answer_stays_and_its_pause_does_not_come_back() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.run(RESOLVE, HOLDER, Some("No")).unwrap();
    client.reload_and_undo(QUESTIONS);
    client.reload_and_undo(STATE);
    let reply = client.run(RESOLVE, ADVISORY, Some("Yes")).unwrap();
    assert_eq!(items(&reply["reload"]).len(), 2);

    let twin = Project::new(PAUSED);
    twin.run(&["resolve", HOLDER, "No"]).exits(0);
    twin.run(&["resolve", ADVISORY, "Yes"]).exits(0);
    assert_eq!(project.snapshot(), twin.snapshot());
}

#[test]
fn taking_back_what_one_has_saved_is_an_edit() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "# Questions\n", "# Questions\nMine.\n");
    client.save(QUESTIONS);
    client.round_trip(QUESTIONS);
    client.replace(QUESTIONS, "Mine.\n", "");
    client.answer_with(json!({})).unwrap();
    assert!(!project.read(QUESTIONS).contains("Mine."));
}

#[test]
fn an_automatic_save_after_an_undo_erases_no_question_and_brings_back_no_pause() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    project.run(&["resolve", HOLDER, "No"]).exits(0);
    append_question(&project);
    let before = project.snapshot();
    for (name, loss) in [
        (QUESTIONS, "remove the question q-9"),
        (STATE, "bring back the pause"),
    ] {
        client.reload_and_undo(name);
        assert_eq!(
            client.about(name, "willSaveWaitUntil", json!({ "reason": 1 })),
            json!(null)
        );
        client.save_automatically(name);
        assert!(client.next_notice().contains(loss));
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn an_automatic_save_of_ordinary_typing_is_left_alone() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "Seven days", "Ten days");
    client.save_automatically(QUESTIONS);
    assert!(project.read(QUESTIONS).contains("Ten days"));
}

#[test]
fn a_buffer_that_is_restored_with_its_edits_is_merged_with_what_the_agent_appended() {
    let project = Project::new(PAUSED);
    let restored = project
        .read(QUESTIONS)
        .replace("answer:\n", "answer: By post\n")
        .replace("# Questions\n", "# Questions\nMine.\n");
    append_question(&project);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open_with(QUESTIONS, &restored);
    client.run(RESOLVE, HOLDER, None).unwrap();
    let written = project.read(QUESTIONS);
    assert!(written.contains("Mine.\n") && written.contains("answer: By post\n"));
    assert!(written.ends_with(APPENDED));
}

#[test]
fn a_restored_buffer_keeps_its_edits_though_the_agent_has_only_just_written() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.status();
    let restored = project
        .read(QUESTIONS)
        .replace("# Questions\n", "# Questions\nMine.\n");
    append_question(&project);
    client.open_with(QUESTIONS, &restored);
    client.answer_with(json!({})).unwrap();
    let written = project.read(QUESTIONS);
    assert!(written.contains("Mine.\n") && written.ends_with(APPENDED));
}

#[test]
fn an_undo_that_comes_as_a_reopening_is_reloaded() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    let before = client.text(STATE);
    client.run(RESOLVE, HOLDER, Some("No")).unwrap();
    for text in [project.read(STATE), before] {
        client.close(STATE);
        client.open_with(STATE, &text);
        client.diagnostics(STATE);
    }
    let reply = client.run(RESOLVE, ADVISORY, Some("Yes")).unwrap();
    assert_eq!(reply["reload"][1]["uri"], client.uri(STATE));
    assert!(!project.read(STATE).contains("Awaiting"));
}

#[test]
fn a_restored_buffer_that_contradicts_the_disk_is_the_users_to_decide() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open_with(STATE, "- Phase: build\n- Status: running\n");
    let ask = client.is_asked();
    assert_eq!(ask["uri"], client.uri(STATE));
}

#[test]
fn a_write_just_before_the_opening_is_never_written_over() {
    // The editor has read a text that the server knows, or one that came and went unseen.
    for unseen in ["", "- An earlier line.\n"] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(VSCODE);
        let opened = project.read(STATE) + unseen;
        project.write(STATE, format!("{opened}- The agent's line.\n"));
        client.open_with(STATE, &opened);
        client.shows(STATE, "stale-buffer");
        client.edit(STATE, 7..7, " of mine");
        client.answer_with(json!({})).unwrap();
        let written = project.read(STATE);
        assert!(written.starts_with("# State of mine\n") && written.contains("The agent's line."));
    }
}

#[test]
fn a_prompt_gets_a_question_that_only_the_buffer_has_and_a_draft_key_of_its_own() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    let ask = |client: &mut Client, id: &str| {
        client.request(
            "devrites/question",
            json!({ "uri": client.uri(STATE), "id": id }),
        )
    };
    assert_eq!(ask(&mut client, "q-9"), json!(null));
    let typed = format!(
        "{}{APPENDED}answer: |\n    One\n    Two\n",
        client.text(QUESTIONS)
    );
    client.set_text(QUESTIONS, &typed);
    let first = ask(&mut client, "q-9");
    assert_eq!(
        (&first["status"], &first["typed_answer"]),
        (&json!("open"), &json!("One\nTwo"))
    );
    assert_eq!(ask(&mut client, "q-9")["draft_key"], first["draft_key"]);
    client.replace(QUESTIONS, "## q-9\n", "## q-9\nquestion: Another matter?\n");
    assert_ne!(ask(&mut client, "q-9")["draft_key"], first["draft_key"]);
}
