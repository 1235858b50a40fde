//! Inlay hints, the links in hovers, `devrites/plan` and `devrites/planText`.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::client::{Client, HELIX, PLAIN, VSCODE, each, items};

const REFRESH: &str = "workspace/inlayHint/refresh";

impl Client<'_> {
    fn hints(&mut self, name: &str, lines: [u32; 2]) -> Value {
        let [start, end] = lines.map(|line| json!({ "line": line, "character": 0 }));
        self.about(
            name,
            "inlayHint",
            json!({ "range": { "start": start, "end": end } }),
        )
    }

    fn hint_texts(&mut self, name: &str) -> Vec<String> {
        let hints = self.hints(name, [0, 1000]);
        let text = |hint: &Value| each(&hint["label"], "/value").concat();
        items(&hints).iter().map(text).collect()
    }
}

#[test]
fn hints_stand_at_the_end_of_slices_and_criteria() {
    let project = Project::new("");
    project.replace("tasks.md", "holds lapse", "holds 🌱 lapse");
    for capabilities in [VSCODE, HELIX] {
        let mut client = project.client(capabilities);
        let slices = ["✓ built", "◐ building · open: q-2026-03-04-001"];
        assert_eq!(client.hint_texts("tasks.md"), slices);
        let criteria = [
            "✗ unproven · SLICE-001",
            "✎ attested · SLICE-001",
            "✗ unproven · SLICE-002",
        ];
        assert_eq!(client.hint_texts("spec.md"), criteria);
        assert_eq!(client.hint_texts("gates.md"), [""; 0]);

        let hints = client.hints("tasks.md", [5, 20]);
        assert_eq!(items(&hints).len(), 1);
        let end = client.at("tasks.md", "\nGoal: Treat");
        assert_eq!(hints[0]["position"], end);
        let question = &hints[0]["label"][2]["location"];
        assert_eq!(question["uri"], client.uri("questions.md"));
    }
}

#[test]
fn hints_follow_unsaved_edits_and_the_disk() {
    let project = Project::new("");
    let mut client = project.client(VSCODE);
    client.open("tasks.md");
    client.replace("tasks.md", "Status: built", "Status: pending");
    assert_eq!(client.hint_texts("tasks.md")[0], "○ ready");

    client.status();
    client.drain(REFRESH);
    // This changes no count, so the status stays as it is.
    project.replace("state.md", "slice | SLICE-002", "slice | SLICE-001");
    client.next(REFRESH);
    while client.hint_texts("tasks.md")[0] != "◐ building" {
        client.next(REFRESH);
    }
}

#[test]
fn the_ids_in_a_hover_are_links() {
    let project = Project::new("");
    let mut client = project.client(VSCODE);
    let hover = client.hover("spec.md", "AC-003");
    let (spec, tasks) = (client.uri("spec.md"), client.uri("tasks.md"));
    let links = format!("Go to [REQ-002]({spec}#L5) · [SLICE-002]({tasks}#L9)");
    assert!(hover.ends_with(&links), "{hover}");
    let hover = client.hover("decisions.md", "DEC-001");
    assert!(hover.contains("[q-2026-03-02-001](file:"), "{hover}");
    assert!(!client.hover("decisions.md", "DEC-002").contains("Go to"));
    let plain = project.client(PLAIN).hover("spec.md", "AC-003");
    assert!(!plain.contains("file:"), "{plain}");
}

#[test]
fn a_plan_is_ready_to_draw() {
    let project = Project::new("");
    let mut client = project.client(VSCODE);
    let result = client.request("devrites/plan", json!({ "uri": client.uri("state.md") }));
    assert_eq!(result["plan"]["summary"], "1 of 2 slices built");
    let slices = &result["plan"]["items"];
    assert_eq!(each(slices, "/state"), ["built", "building"]);
    let range = &slices[1]["questions"][0]["location"]["range"];
    assert_eq!(client.covered("questions.md", range), "q-2026-03-04-001");
    let proofs = each(&result["trace"]["items"], "/proof");
    assert_eq!(proofs, ["unproven", "attested", "unproven"]);

    let absent = json!({ "uri": client.uri("/work/absent/state.md") });
    assert_eq!(client.request("devrites/plan", absent), Value::Null);
}

#[test]
fn the_text_is_that_of_the_shell() {
    let project = Project::new("");
    let mut client = project.client(VSCODE);
    for view in ["plan", "trace"] {
        let params = json!({ "uri": client.uri("state.md"), "view": view, "width": 80 });
        let result = client.request("devrites/planText", params);
        let line = |pieces| each(pieces, "/text").concat() + "\n";
        let text: String = items(&result["lines"]).iter().map(line).collect();
        assert_eq!(text, project.run(&[view]).stdout);
    }
}

#[test]
fn a_go_has_the_same_counts_as_in_the_shell() {
    let project = Project::example("morning");
    let inbox = project.run(&["inbox", "--format=json"]).json();
    let status = project.client(VSCODE).status();
    let ship = |list: &Value, key: &str| {
        let item = items(list).iter().find(|item| item["kind"] == "ship");
        item.unwrap()[key].to_string()
    };
    let detail = ship(&status["inbox"]["items"], "detail");
    assert!(
        detail.contains("3 proven, 1 attested, 0 not proven"),
        "{detail}"
    );
    assert_eq!(detail, ship(&inbox["items"], "reason"));
}
