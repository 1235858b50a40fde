//! Completion, as it crosses the protocol.

use serde_json::{Value, json};

use super::{PAUSED, QUESTIONS};
use crate::support::Project;
use crate::support::client::{Client, PLAIN, VSCODE, each, items};

impl Client<'_> {
    /// The items after typing `line` at the end of the file, which is left open.
    fn complete(&mut self, name: &str, line: &str) -> Value {
        self.close(name);
        let text = self.text(name) + line;
        self.open_with(name, &text);
        self.about(
            name,
            "completion",
            json!({ "position": self.position(&text, text.len()) }),
        )["items"]
            .take()
    }

    /// What stands at the end of the file after typing `line` and taking the item with this
    /// `label`.
    #[track_caller]
    fn accept(&mut self, name: &str, line: &str, label: &str) -> String {
        let offered = self.complete(name, line);
        let item = items(&offered).iter().find(|item| item["label"] == label);
        let item = item.unwrap_or_else(|| {
            panic!(
                "no {label} after {line:?}, but {:?}",
                each(&offered, "/label")
            )
        });
        self.apply(&json!({ "changes": { self.uri(name): [item["textEdit"]] } }));
        self.text(name)[self.project.read(name).len()..].into()
    }
}

#[test]
fn a_new_question_or_slice_is_a_snippet_for_a_client_that_takes_them() {
    let project = Project::new(PAUSED);
    for (name, label, start) in [
        (
            QUESTIONS,
            "new question",
            "## q-2026-03-05-003\nstatus: open\n",
        ),
        ("tasks.md", "new slice", "## SLICE-003 $1\n"),
    ] {
        let mut client = project.client(VSCODE);
        assert!(client.accept(name, "## ", label).starts_with(start));
        let is_snippet = |item: &Value| item["insertTextFormat"] == 2;
        assert!(
            items(&client.complete(name, "new"))
                .iter()
                .all(|item| is_snippet(item) == (item["label"] == label))
        );
        assert!(
            !items(&project.client(PLAIN).complete(name, "## "))
                .iter()
                .any(is_snippet)
        );
    }
}

#[test]
fn an_item_replaces_just_what_was_typed_after_an_emoji() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    assert_eq!(client.accept("plan.md", "🌱 (ac-", "AC-003"), "🌱 (AC-003");
}
