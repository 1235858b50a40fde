//! The language server, driven over stdio as an editor would.

mod actions;
mod answering;
mod changing;
mod commands;
mod completion;
mod dependencies;
mod diagnostics;
mod everywhere;
mod hover;
mod inbox;
mod lifecycle;
mod lost_answers;
mod many_workspaces;
mod merging;
mod mirroring;
mod navigation;
mod other_clients;
mod plan;
mod properties;
mod review;
mod roots;
mod seal;
mod status;
mod structure;
mod symbols;
mod sync;
mod unsaved;
mod watcher;
mod worktrees;

use serde_json::{Value, json};

use crate::support::client::{Client, each, items};

pub const PAUSED: &str = "//- use table-pause";
/// The question on which [`PAUSED`] waits, and one that is merely open there.
pub const HOLDER: &str = "q-2026-03-05-001";
pub const ADVISORY: &str = "q-2026-03-05-002";
/// The empty answer of [`HOLDER`].
const BLANK_ANSWER: &str = "answer:\n\n## q-2026-03-05-002";

pub const STATE: &str = "state.md";
pub const QUESTIONS: &str = "questions.md";
pub const RESOLVE: &str = "devrites.resolveQuestion";
const DROP: &str = "devrites.dropQuestion";

/// The `initialize` parameters of our own clients.
fn manages_buffers() -> Value {
    json!({ "initializationOptions": { "managesBuffers": true } })
}

impl Client<'_> {
    /// Asks `textDocument/<method>` with the cursor at `needle`.
    #[track_caller]
    fn look_up(&mut self, method: &str, name: &str, needle: &str) -> Value {
        self.about(
            name,
            method,
            json!({ "position": self.at(name, needle), "context": { "includeDeclaration": true, "triggerKind": 1 } }),
        )
    }

    /// The code actions with the cursor at `needle`.
    #[track_caller]
    pub fn actions(&mut self, name: &str, needle: &str) -> Value {
        let at = self.at(name, needle);
        self.about(
            name,
            "codeAction",
            json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [] } }),
        )
    }

    #[track_caller]
    fn titles(&mut self, name: &str, needle: &str) -> Vec<String> {
        each(&self.actions(name, needle), "/title")
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// Picks the action with this `title`, and gives its command's reply.
    #[track_caller]
    fn pick(&mut self, name: &str, needle: &str, title: &str) -> Result<Value, Value> {
        let actions = self.actions(name, needle);
        let action = items(&actions)
            .iter()
            .find(|action| action["title"] == title);
        let action = action.unwrap_or_else(|| panic!("no {title:?} in {actions:#}"));
        self.apply(&action["edit"]);
        action.get("command").map_or(Ok(Value::Null), |run| {
            self.try_request("workspace/executeCommand", run.clone())
        })
    }

    /// Sends a command without waiting for it.
    pub fn start(&mut self, command: &str, name: &str, id: &str, text: Option<&str>) -> Value {
        let argument = json!({ "uri": self.uri(name), "id": id, "text": text });
        self.ask(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": [argument] }),
        )
    }

    #[track_caller]
    pub fn run(&mut self, command: &str, id: &str, text: Option<&str>) -> Result<Value, Value> {
        let request = self.start(command, STATE, id, text);
        self.reply(&request)
    }

    /// Asserts that a command fails for a `cause`, and writes nothing.
    #[track_caller]
    pub fn refuses(&mut self, command: &str, id: &str, text: Option<&str>, cause: &str) {
        let before = self.project.snapshot();
        let error = self.run(command, id, text).unwrap_err();
        assert!(
            error["code"] == -32803 && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
        assert_eq!(self.project.snapshot(), before);
    }

    /// Types `text` after the `answer:` of [`HOLDER`].
    pub fn type_answer(&mut self, text: &str) {
        let at = self.text(QUESTIONS).find(BLANK_ANSWER).unwrap() + "answer:".len();
        self.edit(QUESTIONS, at..at, text);
    }

    /// Waits until the buffer has been brought up to the disk.
    #[track_caller]
    pub fn mirrors(&mut self, name: &str) {
        let on_disk = self.project.read(name);
        self.until(|client| {
            (client.text(name) == on_disk)
                .then_some(())
                .ok_or(client.text(name))
        });
    }
}

/// Every request about one document, with the cursor `at` a position.
pub fn requests_at(at: &Value) -> Vec<(&'static str, Value)> {
    let of_file = ["documentSymbol", "foldingRange", "codeLens", "documentLink"]
        .map(|method| (method, json!({})));
    let of_position = ["hover", "definition", "documentHighlight", "completion"];
    let others = [
        (
            "references",
            json!({ "position": at, "context": { "includeDeclaration": true } }),
        ),
        ("inlayHint", json!({ "range": { "start": at, "end": at } })),
        ("selectionRange", json!({ "positions": [at] })),
        (
            "codeAction",
            json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [] } }),
        ),
    ];
    of_position
        .map(|method| (method, json!({ "position": at })))
        .into_iter()
        .chain(others)
        .chain(of_file)
        .collect()
}
