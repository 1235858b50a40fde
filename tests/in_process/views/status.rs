//! `status`.

use serde_json::{Value, json};

use crate::snapshots::assert_snapshot;
use crate::support::Project;

fn status(project: &Project) -> Value {
    project.run(&["status", "--format", "json"]).exits(0).json()
}

#[test]
fn json_has_the_documented_shape() {
    let mut status = status(&Project::new(
        "//- use bullet-pause\n//- /AFK\n//- decisions.md\n# Decisions",
    ));
    let workspace = status["workspaces"][0].take();
    assert_eq!(
        status,
        json!({"version": 1, "active": "seed-swap", "afk": true, "workspaces": [null]})
    );
    let section =
        |name, required, present| json!({"name": name, "required": required, "present": present});
    let expected = json!({
        "slug": "seed-swap",
        "phase": "build",
        "status": "awaiting_human",
        "next_action": "/rite-resolve q-2026-03-05-001 \"<answer>\"",
        "sections": [
            section("spec", true, true), section("plan", true, true), section("decisions", true, false),
            section("tasks", true, true), section("proof", false, false), section("status", false, true),
        ],
        "open_questions": [
            {"id": "q-2026-03-05-001", "gate": "blocking", "question": "Is a member told when a hold lapses? 🌱", "raised_at": null, "earlier_answer": null, "earlier_status": null},
            {"id": "q-2026-03-05-002", "gate": "advisory", "question": "Sort the shelf by sowing month?", "raised_at": null, "earlier_answer": null, "earlier_status": null},
        ],
        "lost_answers": [],
        "afk_slices_remaining": 3,
        "paused_on": ["q-2026-03-05-001"],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&workspace[key], value, "{key}");
    }
}

#[test]
fn what_cannot_be_read_is_null() {
    let status = status(&Project::new(
        "//- /ACTIVE remove\n//- state.md\nphase: nope\nafk_slices_remaining: -1",
    ));
    assert_eq!(
        [&status["active"], &status["afk"]],
        [&Value::Null, &json!(false)]
    );
    for key in ["phase", "status", "next_action", "afk_slices_remaining"] {
        assert_eq!(
            status["workspaces"][0].get(key),
            Some(&Value::Null),
            "{key}"
        );
    }
}

#[test]
fn the_verdict_is_that_of_the_gate() {
    let gate = |fixture| status(&Project::new(fixture))["workspaces"][0]["gate"].take();
    assert_eq!(gate("")["verdict"], "pass");
    let blocked = gate("//- use table-pause\n//- /lsp.toml\n[rules]\nopen-question = 'off'");
    assert_eq!(
        [&blocked["verdict"], &blocked["blockers"][0]["code"]],
        ["blocked", "open-question"]
    );
}

#[test]
fn text_puts_the_active_workspace_first_and_aims_commands_at_the_others() {
    let project = Project::new(
        "
        //- /archive/old/state.md
        phase: done
        //- /work/compost/state.md
        phase: frame
        status: awaiting_human
        qid: q-7
        afk_slices_remaining: 2
        //- /work/compost/questions.md
        ## q-7
        status: open
        gate: blocking
        question: Hot or cold?
        ",
    );
    project.date_to("2026-03-05T09:15:00Z");
    assert_snapshot("views/two-workspaces", &project.transcript(&["status"]));
}

#[test]
fn text_says_how_long_the_agent_has_waited_and_asks_once() {
    let project = crate::support::repository::paused_since("2026-03-05T09:15:00Z");
    let outcome = project.run(&["status"]).exits(0);
    assert_eq!(outcome.stdout.matches("Is a member told").count(), 1);
    outcome
        .says("State      waiting for 45m\n")
        .says("Slices     1 of 2 built\n")
        .never_says("Cursor");
}

#[test]
fn text_gives_the_reason_for_a_stop_once() {
    let project = Project::new("");
    project.replace("state.md", "| running |", "| blocked |");
    project
        .run(&["status"])
        .says("State      stopped: the status is blocked\n")
        .never_says("Why");
}

#[test]
fn text_points_at_agents_that_wait_in_other_worktrees() {
    use crate::support::repository::{PAUSE, add_worktree, main_worktree};

    let main = main_worktree(Project::new(""));
    let agent = add_worktree(&main, "a", Project::new(PAUSE));
    main.run(&["status"]).says("In other worktrees: 1 waiting;");
    agent.run(&["status"]).never_says("other worktrees");
}
