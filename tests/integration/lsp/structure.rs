//! Outline, folding and selection.

use serde_json::{Value, json};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS};
use crate::support::Project;
use crate::support::client::{Client, PLAIN, VSCODE, each, items};

/// Where tree-sitter-md and the engine read differently.
const TRAPS: [&str; 4] = [
    "| a | b |\n| - | - |\n|   |   |\n| c | d |\n",
    "| a |\n| - |\n|\n",
    "|\n",
    "status: open\n---\n",
];

/// The names in an outline, parents first.
fn names(symbols: &Value) -> Vec<String> {
    let with_children = |one: &Value| {
        [
            vec![one["name"].as_str().unwrap().into()],
            names(&one["children"]),
        ]
        .concat()
    };
    items(symbols).iter().flat_map(with_children).collect()
}

impl Client<'_> {
    /// The first line of each fold.
    fn folded(&mut self, name: &str) -> Vec<String> {
        let (folds, text) = (self.about(name, "foldingRange", json!({})), self.text(name));
        let line = |fold: &Value| {
            text.lines()
                .nth(fold["startLine"].as_u64().unwrap() as usize)
                .unwrap()
                .into()
        };
        items(&folds).iter().map(line).collect()
    }

    /// The texts through which a selection grows from `needle`.
    fn selections(&mut self, name: &str, needle: &str) -> Vec<String> {
        let chains = self.about(
            name,
            "selectionRange",
            json!({ "positions": [self.at(name, needle)] }),
        );
        let links = std::iter::successors(chains.get(0), |link| link.get("parent"));
        links
            .map(|link| self.covered(name, &link["range"]))
            .collect()
    }
}

#[test]
fn the_outline_nests_questions_with_their_status() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let outline = client.about(QUESTIONS, "documentSymbol", json!({}));
    assert_eq!(each(&outline, "/name"), ["Questions"]);
    assert_eq!(
        each(&outline[0]["children"], "/name"),
        ["q-2026-03-02-001", HOLDER, ADVISORY, "Notes"]
    );
    let advisory = &outline[0]["children"][2];
    assert_eq!(advisory["detail"], "open, advisory");
    assert!(
        client
            .covered(QUESTIONS, &advisory["range"])
            .ends_with("by sowing month?")
    );
}

#[test]
fn a_client_that_takes_no_nesting_gets_a_flat_outline_with_rows() {
    let project = Project::new("//- use register");
    let outline = project
        .client(PLAIN)
        .about(QUESTIONS, "documentSymbol", json!({}));
    assert!(
        each(&outline, "/name")
            .contains(&"Q-002 May one member hold two packets? (open, validating)"),
        "{outline:#}"
    );
    assert!(
        items(&outline)
            .iter()
            .all(|symbol| symbol.get("location").is_some())
    );
}

#[test]
fn every_question_and_slice_is_outlined_and_folds_after_what_misleads_the_parser() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    for (name, ids) in [
        (QUESTIONS, ["q-1", "q-2", "q-3"]),
        ("tasks.md", ["SLICE-001", "SLICE-002", "SLICE-003"]),
    ] {
        for (trap, newline) in TRAPS
            .into_iter()
            .flat_map(|trap| [(trap, "\n"), (trap, "\r\n")])
        {
            let text = ids
                .map(|id| format!("## {id}\ngate: advisory\n{trap}"))
                .concat()
                .replace('\n', newline);
            client.open_with(name, &text);
            assert_eq!(
                names(&client.about(name, "documentSymbol", json!({}))),
                ids,
                "in {text:?}"
            );
            let mut folded = client.folded(name);
            folded.retain(|line| line.starts_with('#'));
            assert_eq!(folded, ids.map(|id| format!("## {id}")), "in {text:?}");
            client.close(name);
        }
    }
}

#[test]
fn markdowns_own_blocks_fold_and_a_heading_in_a_fence_is_none() {
    let project = Project::new(
        "//- plan.md\nPlan\n====\n```\n## No\n```\n\n- one\n  two\n\n> a\n> b\n\n| a |\n| - |",
    );
    let mut client = project.client(VSCODE);
    assert_eq!(
        client.folded("plan.md"),
        ["Plan", "```", "- one", "> a", "| a |"]
    );
    assert_eq!(
        names(&client.about("plan.md", "documentSymbol", json!({}))),
        ["Plan"]
    );
}

#[test]
fn a_selection_grows_from_the_cell_to_the_file() {
    let project = Project::new("//- use register");
    let mut client = project.client(VSCODE);
    client.open(QUESTIONS);
    let steps = client.selections(QUESTIONS, "two packets");
    assert_eq!(steps[0], "May one member hold two packets?");
    assert!(
        steps[1].starts_with("| Q-002")
            && steps
                .iter()
                .any(|step| step.starts_with("## Question register"))
    );
    assert!(steps.is_sorted_by(|inner, outer| outer.contains(inner) && outer != inner));
    assert_eq!(steps.last(), Some(&client.text(QUESTIONS)));
}

#[test]
fn deep_nesting_gives_a_chain_that_any_client_can_read() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    for mark in ["> ", "- "] {
        for depth in [200, 20_000] {
            client.open_with("plan.md", &format!("{}seed\n", mark.repeat(depth)));
            let steps = client.selections("plan.md", "seed");
            assert!(steps.len() <= 32 && steps.last() == Some(&client.text("plan.md")));
            client.close("plan.md");
        }
    }
}

#[test]
fn a_file_too_large_for_a_tree_still_has_its_outline_and_folds() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    client.open_with(
        "plan.md",
        &format!("## One\n{}## Two\nEnd\n", "Some words.\n".repeat(30_000)),
    );
    assert_eq!(
        names(&client.about("plan.md", "documentSymbol", json!({}))),
        ["One", "Two"]
    );
    assert_eq!(client.folded("plan.md"), ["## One", "## Two"]);
}
