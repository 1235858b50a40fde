//! `log`.

use serde_json::{Value, json};

use crate::support::repository::*;
use crate::support::{NOW, Project};

fn entries(project: &Project, options: &[&str]) -> Vec<Value> {
    let outcome = project.run(&[&["log", "--format", "json"], options].concat());
    outcome.exits(0).json()["entries"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn the_last_day_of_every_worktree_is_listed_newest_last() {
    let main = main_worktree(Project::empty());
    let agent = add_worktree(&main, "a", Project::new(PAUSE));
    agent.run(&["resolve", "--human", PAUSED, "Yes"]).exits(0);
    agent
        .run(&["resolve", "--drop", "q-2026-03-05-002"])
        .exits(0);
    let entries = entries(&main, &[]);
    assert_eq!(
        column(&entries, "kind"),
        ["log", "answered", "dropped", "log"]
    );
    assert_eq!(entries[0]["text"], "build: SLICE-001 built");
    let expected = json!({
        "at": NOW, "project": top_of(&agent), "slug": "seed-swap", "kind": "answered",
        "text": "Yes", "id": PAUSED, "answered_by": "human",
        "question": "Is a member told when a hold lapses? 🌱",
    });
    assert_eq!(entries[1], expected);
    main.run(&["log"]).says("answered by human").says("A: Yes");
}

#[test]
fn since_is_a_duration_or_a_date() {
    let project = Project::new("");
    for (since, count) in [
        ("1h", 0),
        ("20h", 1),
        ("1w", 3),
        ("2026-03-03", 1),
        ("2026-03-02", 3),
    ] {
        assert_eq!(
            entries(&project, &["--since", since]).len(),
            count,
            "{since}"
        );
    }
    project
        .run(&["log", "--since", "1h"])
        .says("Nothing is recorded");
    project
        .run(&["log", "--since", "soon"])
        .exits(2)
        .says("such as");
}

#[test]
fn times_are_read_as_agents_write_them() {
    let project = Project::new(
        "
        //- state.md
        phase: build
        ## Log
        - 2026-03-05T09:00:00+02:00 with a zone
        * [2026-03-05 06:30] in brackets,
          and wrapped
        - 2026-03-05: only a date
        - no time at all
        ```
        - 2026-03-05 an example
        ```
        ",
    );
    let entries = entries(&project, &[]);
    assert_eq!(
        column(&entries, "text"),
        ["only a date", "in brackets, and wrapped", "with a zone"]
    );
    assert_eq!(entries[2]["at"], "2026-03-05T07:00:00Z");
}

#[test]
fn the_text_is_in_local_time_and_the_json_in_utc() {
    let project = Project::new("//- state.md\n## Log\n- 2026-03-05 18:00:00 +0900 fired");
    let outcome = project.run_in(project.top(), &[("TZ", "EST5")], &["log"]);
    let expected = "2026-03-05 04:00  seed-swap\n  fired\n";
    assert_eq!(outcome.stdout, expected);
    assert_eq!(entries(&project, &[])[0]["at"], "2026-03-05T09:00:00Z");
}

#[test]
fn a_file_that_cannot_be_read_is_mentioned() {
    let project = Project::new("");
    project.write("questions.md", b"\xff");
    project
        .run(&["log"])
        .exits(0)
        .says("questions.md is not UTF-8")
        .says("SLICE-001 built");
}

#[test]
fn a_number_after_a_date_is_no_hour_and_a_line_needs_no_bullet() {
    let project = Project::new("");
    let lines = "- 2026-03-05 12 tests pass\n2026-03-05 09:30\tbare\n";
    project.write("state.md", project.read("state.md") + lines);
    let entries = entries(&project, &["--since", "2026-03-05"]);
    assert_eq!(column(&entries, "text"), ["12 tests pass", "bare"]);
}
