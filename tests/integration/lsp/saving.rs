//! `devrites/prepareSave`: whether a buffer is safe to save.

use serde_json::{Value, json};

use super::{BLANK_ANSWER, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{Client, VSCODE};

const APPENDED: &str = "\n## q-9\nstatus: open\ngate: advisory\n";

/// A client that has had `questions.md` open for a while.
fn editing(project: &Project) -> Client<'_> {
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open(QUESTIONS);
    client.diagnostics(QUESTIONS);
    client
}

impl Client<'_> {
    fn prepare_save(&mut self, name: &str) -> Value {
        self.request("devrites/prepareSave", json!({ "uri": self.uri(name) }))
    }
}

fn append_question(project: &Project) {
    project.write(QUESTIONS, project.read(QUESTIONS) + APPENDED);
}

#[test]
fn an_untouched_buffer_is_reloaded_and_an_edited_one_saved() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    append_question(&project);
    assert_eq!(client.prepare_save(QUESTIONS)["action"], "reload");
    client.reload(QUESTIONS);
    client.type_answer(" No");
    let plan = client.prepare_save(QUESTIONS);
    assert_eq!(
        (&plan["action"], &plan["version"], &plan["warning"]),
        (&json!("save"), &json!(3), &Value::Null)
    );
}

#[test]
fn edits_apart_from_the_agents_are_merged_and_so_is_one_on_the_last_line() {
    for (old, new) in [
        ("# Questions\n", "# Questions\nMine.\n"),
        ("spring meeting\n", "spring meeting, soon\n"),
    ] {
        let project = Project::new(PAUSED);
        let mut client = editing(&project);
        client.replace(QUESTIONS, old, new);
        append_question(&project);
        let plan = client.prepare_save(QUESTIONS);
        assert_eq!(plan["action"], "merge");
        assert_eq!(plan["text"], client.text(QUESTIONS) + APPENDED);
        assert_eq!(plan["diskText"], project.read(QUESTIONS));
    }
}

#[test]
fn edits_to_one_line_conflict_until_they_are_merged_by_hand() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "sowing month?", "colour?");
    project.replace(QUESTIONS, "sowing month?", "name?");
    assert_eq!(client.prepare_save(QUESTIONS)["action"], "conflict");
    client.replace(QUESTIONS, "colour?", "name?\nnote: or by colour");
    let plan = client.prepare_save(QUESTIONS);
    assert_eq!(
        (&plan["action"], &plan["text"]),
        (&json!("merge"), &json!(client.text(QUESTIONS)))
    );
}

#[test]
fn saving_an_undone_answer_gets_a_warning() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    let before = client.text(QUESTIONS);
    client.run(RESOLVE, HOLDER, Some("No")).unwrap();
    client.reload(QUESTIONS);
    client.send_changes(QUESTIONS, json!([{ "text": before }]), before.clone());
    assert!(client.text(QUESTIONS).contains(BLANK_ANSWER));
    let plan = client.prepare_save(QUESTIONS);
    assert_eq!(
        plan["warning"],
        format!("{HOLDER} is already answered, and saving questions.md changes its status")
    );
}

#[test]
fn a_restored_buffer_is_saved_unless_it_lacks_a_question_or_a_pause() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open_with(QUESTIONS, &(project.read(QUESTIONS) + "Mine.\n"));
    let plan = client.prepare_save(QUESTIONS);
    assert_eq!(
        (&plan["action"], &plan["warning"]),
        (&json!("save"), &Value::Null)
    );

    client.open_with(STATE, "- Phase: build\n- Status: running\n");
    assert!(
        client.prepare_save(STATE)["warning"]
            .as_str()
            .unwrap()
            .contains(HOLDER)
    );
}

#[test]
fn a_write_just_before_the_opening_is_never_saved_over() {
    // The editor has read a text that the server knows, or one that came and went unseen.
    for unseen in ["", "- An earlier line.\n"] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(VSCODE);
        let opened = project.read(STATE) + unseen;
        project.write(STATE, format!("{opened}- The agent's line.\n"));
        client.open_with(STATE, &opened);
        client.shows(STATE, "stale-buffer");
        client.edit(STATE, 2..2, "x");
        let plan = client.prepare_save(STATE);
        let keeps_line = plan["text"].to_string().contains("The agent's line.");
        assert!(keeps_line || plan["action"] == "conflict", "{plan}");
    }
}

#[test]
fn the_same_answer_to_another_question_is_no_merge_by_hand() {
    let question = |id: &str, answer: &str| format!("## {id}\nstatus: open\nanswer:{answer}\n");
    let project = Project::new(PAUSED);
    project.write(QUESTIONS, question("q-1", "") + &question("q-2", ""));
    let mut client = editing(&project);
    let typed = question("q-1", " yes") + &question("q-2", "\nMine.");
    client.send_changes(QUESTIONS, json!([{ "text": typed }]), typed.clone());
    project.write(QUESTIONS, question("q-1", "") + &question("q-2", " yes"));
    assert_eq!(client.prepare_save(QUESTIONS)["action"], "conflict");
}

#[test]
fn a_file_that_is_made_under_a_new_buffer_is_not_saved_over() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(VSCODE);
    client.open_with("notes.md", "");
    client.diagnostics("notes.md");
    client.edit("notes.md", 0..0, "# Notes\nMine.\n");
    project.write("notes.md", "# Notes\nThe agent's.\n");
    client.shows("notes.md", "stale-buffer");
    assert_eq!(client.prepare_save("notes.md")["action"], "conflict");
}

#[test]
fn a_merge_by_hand_counts_though_the_title_above_it_is_edited() {
    let project = Project::new(PAUSED);
    let mut client = editing(&project);
    client.replace(QUESTIONS, "# Questions\n", "# Mine\nTheirs.\n");
    project.replace(QUESTIONS, "# Questions\n", "# Questions\nTheirs.\n");
    let plan = client.prepare_save(QUESTIONS);
    assert_eq!(plan["text"], client.text(QUESTIONS), "{plan}");
}
