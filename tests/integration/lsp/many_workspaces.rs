//! The requests that read every workspace, a batch at a time, and give only the first of what they find.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::client::{VSCODE, each, items};

/// More than two batches.
const WORKSPACES: usize = 70;
const DECISIONS_OF_EACH: usize = 20;

/// The later a workspace is read, the later its answer was given. Only the last has an assumption.
fn many_workspaces() -> Project {
    let project = Project::empty();
    for number in 0..WORKSPACES {
        let file = |name| format!("/work/shed-{number:02}/{name}");
        project.write(
            &file("state.md"),
            "| phase | spec |\n| status | running |\n",
        );
        let year = 1950 + number;
        let question = format!(
            "## q-1\nstatus: answered\nanswered_at: {year}-03-05\nanswer: Yes\nanswered_by: human\n"
        );
        project.write(&file("questions.md"), question);
        let mut decisions = String::new();
        for id in 1..=DECISIONS_OF_EACH {
            decisions += &format!("- DEC-{id:03}: Mulch the bed\n");
        }
        project.write(&file("decisions.md"), decisions);
    }
    project.write("/work/shed-69/assumptions.md", "- ASM-001: It rains\n");
    project
}

#[test]
fn the_review_has_the_riskiest_of_all_and_counts_the_rest() {
    let project = many_workspaces();
    let reply = project.client(VSCODE).request("devrites/review", json!({}));
    assert_eq!(reply["count"], WORKSPACES * DECISIONS_OF_EACH + 1);
    assert_eq!(reply["items"][0]["id"], "ASM-001");

    let names =
        |list: &[Value]| Vec::from_iter(list.iter().map(|it| json!([it["slug"], it["id"]])));
    let whole = project.run(&["review", "--format", "json"]).json();
    assert_eq!(
        names(items(&reply["items"])),
        names(&items(&whole["items"])[..200])
    );
}

#[test]
fn the_answers_are_the_latest_of_all() {
    let project = many_workspaces();
    let reply = project
        .client(VSCODE)
        .request("devrites/answers", json!({}));
    let latest = (20..WORKSPACES).rev().map(|it| format!("shed-{it:02}"));
    assert_eq!(each(&reply["answers"], "/slug"), Vec::from_iter(latest));
}

#[test]
fn a_search_reaches_the_last_workspace_or_stops_at_its_limit() {
    let project = many_workspaces();
    let mut client = project.client(VSCODE);
    let found = client.request("workspace/symbol", json!({ "query": "rains" }));
    assert_eq!(each(&found, "/containerName"), ["work/shed-69"]);

    let found = client.request("workspace/symbol", json!({ "query": "mulch" }));
    let first = (0..1000).map(|it| format!("work/shed-{:02}", it / DECISIONS_OF_EACH));
    assert_eq!(each(&found, "/containerName"), Vec::from_iter(first));
}
