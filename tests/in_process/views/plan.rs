//! `plan`, and how it and `trace` find their workspace.

use serde_json::{Value, json};

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::{add_worktree, column, main_worktree};

/// A slice in each state. The base project has SLICE-002 active, with an open question.
const EACH_STATE: &str = "
//- state.md edit
+ - [x] SLICE-001 built
//- tasks.md
## SLICE-001 Reserve a packet
Satisfies: AC-001, AC-002
Dependencies: none
## SLICE-002 Let holds lapse
Satisfies: AC-003
Dependencies: SLICE-001
## SLICE-003: List the shelf, with the day on which each hold ends and the name of the packet
Dependencies: SLICE-001
## SLICE-004 — Tell the member
Dependencies: SLICE-001, SLICE-002, SLICE-003
## SLICE-005 Print labels
Satisfies: none
Dependencies: SLICE-002
";

fn with_tasks(tasks: &str) -> Project {
    let project = Project::new("");
    project.write("tasks.md", tasks);
    project.replace("state.md", "| active_slice | SLICE-002 |", "");
    project
}

fn plan(project: &Project) -> Value {
    project.run(&["plan", "--format", "json"]).exits(0).json()
}

fn each(project: &Project, key: &str) -> Value {
    let slices = plan(project)["slices"].as_array().unwrap().clone();
    slices.iter().map(|slice| slice[key].clone()).collect()
}

#[test]
fn each_state_is_drawn_and_agrees_with_the_status() {
    let project = Project::new(EACH_STATE);
    let states = json!(["built", "building", "ready", "blocked", "deferred"]);
    assert_eq!(each(&project, "state"), states);
    let status = project.run(&["status", "--format", "json"]).json();
    let counts = json!({ "built": 1, "total": 4 });
    assert_eq!(status["workspaces"][0]["slices"], counts);
    let text = project.transcript(&["plan"]) + &project.transcript(&["plan", "--format=mermaid"]);
    assert_snapshot("views/plan", &text);
}

#[test]
fn a_slice_has_the_documented_keys() {
    let plan = plan(&Project::new(EACH_STATE));
    assert_eq!(
        json!([plan["version"], plan["slug"]]),
        json!([1, "seed-swap"])
    );
    assert_eq!(plan["problems"], json!([]));
    assert_eq!(
        plan["slices"][1],
        json!({
            "id": "SLICE-002", "title": "Let holds lapse", "state": "building",
            "depends_on": ["SLICE-001"], "workspace_dependencies": [], "blocked_by": [],
            "cycle_through": null, "satisfies": ["AC-003"], "questions": ["q-2026-03-04-001"],
        })
    );
    let blockers = json!(["SLICE-002", "SLICE-003"]);
    assert_eq!(plan["slices"][3]["blocked_by"], blockers);
}

#[test]
fn line_endings_and_a_bom_change_nothing() {
    let project = Project::new(EACH_STATE);
    let expected = plan(&project);
    let tasks = project.read("tasks.md").replace('\n', " \r\n");
    project.write("tasks.md", format!("\u{feff}# Tasks\r\n{tasks}"));
    assert_eq!(plan(&project), expected);
}

#[test]
fn fields_are_read_as_they_were_meant_and_examples_are_not() {
    let project = with_tasks(
        "## SLICE-001 --force\n- **Satisfies:** AC-001..AC-003\n```\n## SLICE-009 Example\n```\n\
         ## SLICE-002\n- **Depends on:** SLICE-1, SLICE-001\nSatisfies:\n- AC-002\nNot AC-003.\n",
    );
    assert_eq!(each(&project, "title"), json!(["--force", ""]));
    assert_eq!(each(&project, "depends_on"), json!([[], ["SLICE-001"]]));
    let satisfies = json!([["AC-001", "AC-002", "AC-003"], ["AC-002"]]);
    assert_eq!(each(&project, "satisfies"), satisfies);
}

#[test]
fn a_broken_graph_is_shown_with_its_problems() {
    let project = with_tasks(
        "## SLICE-001 A\nDependencies: SLICE-003\n## SLICE-002 B\nDependencies: SLICE-001\n\
         ## SLICE-003 C\nDependencies: SLICE-002\n## SLICE-004 D\nDependencies: SLICE-004\n\
         ## SLICE-005 E\nDependencies: SLICE-009\n## SLICE-005 F\nDependencies: none\n\
         ### SLICE-006 G\nGoal: Be missed.\n",
    );
    let through = json!([
        "SLICE-003",
        "SLICE-001",
        "SLICE-002",
        "SLICE-004",
        null,
        null
    ]);
    assert_eq!(each(&project, "cycle_through"), through);
    assert_snapshot("views/plan-broken", &project.transcript(&["plan"]));
}

#[test]
fn a_question_belongs_to_the_slices_that_it_is_about() {
    let project = Project::new(&format!(
        "{EACH_STATE}
//- questions.md
## q-1
status: open
slice: Slice 3
question: As in SLICE-001?
## q-2
status: open
question: Does SLICE-004 need other/SLICE-001?
## q-3
status: answered
slice: SLICE-001
//- state.md edit
+ ## Awaiting human
+ - qid: q-2
+ - blocking_slices: [SLICE-005]
"
    ));
    let questions = json!([[], [], ["q-1"], ["q-2"], ["q-2"]]);
    assert_eq!(each(&project, "questions"), questions);
}

#[test]
fn a_lease_marks_its_slices_until_it_ends() {
    let project = with_tasks("## SLICE-001 A\n## SLICE-002 B\n## SLICE-003 C\n");
    let lease = json!({ "status": "running", "slices": [
        { "id": "SLICE-001", "wright_status": "pending" },
        { "id": "SLICE-002", "workspace": "next" },
    ] });
    project.write(
        "parallel-lease.md",
        format!("# Lease\n\n```json\n{lease:#}\n```\n"),
    );
    assert_eq!(
        each(&project, "state"),
        json!(["building", "ready", "ready"])
    );

    project.write("/work/next/state.md", project.read("state.md"));
    project.write("/work/next/tasks.md", project.read("tasks.md"));
    let next = project.run(&["plan", "next", "--format=json"]).json();
    let states = column(next["slices"].as_array().unwrap(), "state");
    assert_eq!(states, ["ready", "building", "ready"]);

    project.replace("parallel-lease.md", "running", "complete");
    assert_eq!(each(&project, "state"), json!(["ready", "ready", "ready"]));
}

#[test]
fn a_slice_waits_for_one_of_another_workspace() {
    let project = with_tasks("## SLICE-001 A\nWorkspace dependencies: `shelf/SLICE-002`\n");
    assert_eq!(each(&project, "blocked_by"), json!([["shelf/SLICE-002"]]));
    project.write("/archive/shelf/tasks.md", "## SLICE-002 B\n");
    project.write("/archive/shelf/state.md", "- [ ] SLICE-002 built\n");
    assert_eq!(each(&project, "state"), json!(["blocked"]));
    project.replace("/archive/shelf/state.md", "[ ]", "[x]");
    assert_eq!(each(&project, "state"), json!(["ready"]));
}

#[test]
fn no_plan_is_no_error_but_an_unreadable_one_is() {
    let project = Project::new("//- tasks.md remove");
    project.run(&["plan"]).exits(0).says("no slices yet");
    project.write("tasks.md", b"## SLICE-001 \xff");
    let outcome = project.run(&["plan", "--format=json"]).exits(1);
    assert_eq!(outcome.json()["problems"].as_array().unwrap().len(), 1);
    outcome.says("tasks.md is not UTF-8");
}

#[test]
fn a_long_chain_is_drawn_and_a_wide_graph_is_listed() {
    let slice = |number: usize, dependency: usize| {
        format!("## SLICE-{number:03} A\nDependencies: SLICE-{dependency:03}\n")
    };
    let chain: String = (1..10_000).map(|it| slice(it, it + 1)).collect();
    let outcome = with_tasks(&chain).run(&["plan"]).exits(0);
    outcome.says("│").never_says("Too many");

    let wide: String = (21..=40).map(|it| slice(it, it - 20)).collect();
    let roots: String = (1..=20).map(|it| format!("## SLICE-{it:03}\n")).collect();
    let outcome = with_tasks(&(roots + &wide)).run(&["plan"]).exits(0);
    outcome
        .says("Too many")
        .says("after SLICE-020")
        .never_says("│");
}

#[test]
fn the_text_fits_80_columns_and_has_no_control_characters() {
    let title = format!("\u{1b}[2J {} {}", "種".repeat(90), "word ".repeat(40));
    let text = with_tasks(&format!("## SLICE-001 {title}\n")).transcript(&["plan"]);
    assert!(!text.contains('\u{1b}'));
    assert_eq!(text.matches('種').count(), 90);
    assert_eq!(text.matches("word").count(), 40);
    let mut widths = text.lines().map(textwrap::core::display_width);
    assert!(widths.all(|width| width <= 80), "{text}");
}

#[test]
fn the_workspace_is_the_one_that_a_user_means() {
    let main = main_worktree(Project::new(""));
    let state = main.read("state.md");
    main.write("/work/rota/state.md", &state);
    main.write("/archive/old/state.md", &state);
    let other = add_worktree(&main, "a", Project::new(""));
    other.write("/work/loans/state.md", &state);
    other.write("/work/old/state.md", &state);

    for command in ["plan", "trace"] {
        main.run(&[command]).says("seed-swap  ");
        let inside = main.run_in(&main.path("/work/rota"), &[], &[command]);
        inside.says("rota  ");
        main.run(&[command, "old"]).says("old (archived)  ");
        main.run(&[command, "loans"]).exits(0).says("loans in ");
        main.run(&[command, "rot"]).exits(2).says("`rota`?");
        main.run(&[command, "../archive/old"]).exits(2);
    }
    main.write("/ACTIVE", "");
    main.run(&["plan"]).exits(2).says("rota, seed-swap");
    main.remove_folder("/work/rota");
    main.run(&["plan"]).exits(0).says("seed-swap  ");
}

#[test]
fn a_merge_conflict_or_an_absent_cursor_is_told() {
    let project = Project::new("");
    project
        .run(&["plan"])
        .never_says("conflict")
        .never_says("absent");
    let tasks = project.read("tasks.md");
    project.write(
        "tasks.md",
        tasks + "\n<<<<<<< ours\n=======\n>>>>>>> theirs\n",
    );
    for command in ["plan", "trace"] {
        project
            .run(&[command])
            .says("tasks.md has a merge conflict");
    }
    Project::new("//- state.md remove")
        .run(&["plan"])
        .says("state.md is absent");
}

#[test]
fn an_active_file_that_names_no_workspace_is_blamed() {
    let project = Project::new("");
    project.write("/ACTIVE", "compost\n");
    project
        .run(&["plan"])
        .exits(2)
        .says("correct .devrites/ACTIVE");
}
