//! The statuses in an outline, and symbols across workspaces.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::client::{Client, VSCODE, each, items};

const SHELVES: &str = "
//- /specs/shelf/spec.md
### Requirement: Holds lapse
//- /archive/old/tasks.md
## SLICE-001 Paper slips lapse
Status: built";

impl Client<'_> {
    fn search(&mut self, query: &str) -> Value {
        self.request("workspace/symbol", json!({ "query": query }))
    }
}

#[test]
fn slices_and_gates_show_their_status_in_the_outline() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    for (name, statuses) in [
        ("tasks.md", &["built", "pending"][..]),
        ("gates.md", &["unmet", "met", "unmet"]),
    ] {
        assert_eq!(
            each(
                &client.about(name, "documentSymbol", json!({}))[0]["children"],
                "/detail"
            ),
            statuses
        );
    }
}

#[test]
fn a_search_goes_through_work_then_specs_then_the_archive() {
    let project = Project::new(SHELVES);
    let mut client = project.client(VSCODE);
    let found = client.search("LAPSE");
    assert_eq!(
        each(&found, "/containerName"),
        [
            "work/seed-swap",
            "work/seed-swap",
            "specs/shelf",
            "archive/old"
        ]
    );
    let places: Vec<Value> = items(&found)
        .iter()
        .map(|symbol| symbol["location"].clone())
        .collect();
    assert_eq!(
        client.described(&places)[1..],
        [
            "tasks.md:9 SLICE-002",
            "/specs/shelf/spec.md:1 Holds lapse",
            "/archive/old/tasks.md:1 SLICE-001"
        ]
    );
    assert_eq!(
        each(&client.search("slice built archive"), "/name"),
        ["SLICE-001 Paper slips lapse (built)"]
    );
    assert_eq!(client.search("nothing like it"), json!([]));
    client.agrees_with_check();
}

#[test]
fn a_search_sees_unsaved_text_and_the_archive_as_it_is_now() {
    let project = Project::new(SHELVES);
    let mut client = project.client(VSCODE);
    assert_eq!(client.search("mulch"), json!([]));
    client.open("tasks.md");
    client.replace("tasks.md", "Reserve a packet", "Mulch");
    project.replace("/archive/old/tasks.md", "Paper", "Mulch");
    assert_eq!(
        each(&client.search("mulch"), "/containerName"),
        ["work/seed-swap", "archive/old"]
    );
}
