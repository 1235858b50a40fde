//! Completion, context by context.

use serde_json::{Value, json};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, PLAIN, VSCODE, each, items};

const BATCH: &str = "answers.batch";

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

fn project() -> Project {
    Project::new(&format!(
        "{PAUSED}\n//- /AFK\n//- /lsp.toml\n[rules]\n//- {BATCH}\n//- /work/beds/state.md"
    ))
}

#[test]
fn each_context_completes_to_a_sound_line() {
    let project = project();
    project.write("/ACTIVE", "");
    let mut client = project.client(VSCODE);
    for (name, typed, label, result) in [
        (STATE, "| ret", "return_phase", "| return_phase | "),
        (
            STATE,
            "- AFK",
            "AFK slices remaining",
            "- AFK slices remaining: ",
        ),
        (STATE, "| phase | pr", "prove", "| phase | prove"),
        (
            STATE,
            "- Status:",
            "awaiting_human",
            "- Status: awaiting_human",
        ),
        (STATE, "- qid: q-2026-", ADVISORY, "- qid: q-2026-03-05-002"),
        (
            STATE,
            "| active_slice | ",
            "SLICE-002",
            "| active_slice | SLICE-002",
        ),
        (
            STATE,
            "| sequence_parent | ",
            "beds",
            "| sequence_parent | beds",
        ),
        (QUESTIONS, "sup", "supersedes", "supersedes: "),
        (QUESTIONS, "gate: ", "validating", "gate: validating"),
        (QUESTIONS, "status:", "open", "status: open"),
        (QUESTIONS, "slice: S", "SLICE-001", "slice: SLICE-001"),
        (
            QUESTIONS,
            "## q-",
            "q-2026-03-05-003",
            "## q-2026-03-05-003",
        ),
        ("tasks.md", "## ", "SLICE-003", "## SLICE-003"),
        (
            "tasks.md",
            "Dependencies: SLICE-001, ",
            "SLICE-002",
            "Dependencies: SLICE-001, SLICE-002",
        ),
        ("plan.md", "🌱 (ac-", "AC-003", "🌱 (AC-003"),
        ("plan.md", "See q-2026-03-0", HOLDER, "See q-2026-03-05-001"),
        ("spec.md", "- AC-", "AC-004", "- AC-004"),
        (BATCH, "q-", HOLDER, "q-2026-03-05-001: "),
        (BATCH, "--drop ", ADVISORY, "--drop q-2026-03-05-002: "),
        ("/AFK", "max", "max_slices", "max_slices: "),
        (
            "/AFK",
            "allow_gates: ",
            "advisory",
            "allow_gates: [advisory]",
        ),
        (
            "/AFK",
            "allow_gates: [advisory, ",
            "validating",
            "allow_gates: [advisory, validating",
        ),
        ("/lsp.toml", "over-", "over-budget", "over-budget = "),
        (
            "/lsp.toml",
            "over-budget =",
            "\"off\"",
            "over-budget = \"off\"",
        ),
        ("/ACTIVE", "seed-", "seed-swap", "seed-swap"),
    ] {
        assert_eq!(client.accept(name, typed, label), result);
        client.close(name);
    }
}

#[test]
fn only_what_fits_is_offered() {
    let project = project();
    let mut client = project.client(VSCODE);
    for (name, typed, labels) in [
        (BATCH, "", &[HOLDER, ADVISORY][..]),
        (BATCH, "q-2026-03-05-001: ", &[]),
        (QUESTIONS, "supersedes: ", &["q-2026-03-02-001"]),
        ("plan.md", "See AC-", &["AC-001", "AC-002", "AC-003"]),
        ("plan.md", "A well-", &[]),
        ("plan.md", "Note:", &[]),
        ("plan.md", "```\nAC-", &[]),
    ] {
        assert_eq!(
            each(&client.complete(name, typed), "/label"),
            labels,
            "after {typed:?}"
        );
        client.close(name);
    }
    assert!(!each(&client.complete(STATE, "| "), "/label").contains(&"phase"));
}

#[test]
fn a_new_question_or_slice_is_a_snippet_for_a_client_that_takes_them() {
    let project = project();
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
