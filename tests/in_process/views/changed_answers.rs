//! An answer that overturns what the agent went by, until the agent has dealt with it.

use crate::support::Project;
use crate::support::repository::{column, inbox, review};

const PICKED: &str = "q-2026-03-02-001";
const ASSUMED: &str = "q-2026-03-04-001";
const NEW: &str = "q-2026-03-05-001";
const ALL_BUILT: &str = "//- state.md edit\n+ - [x] SLICE-002 built";

fn change(project: &Project, id: &str, answer: &str) -> String {
    let command = ["resolve", "--human", "--supersede", id, answer];
    project.run(&command).exits(0).stdout
}

/// Whether the rule fires. The inbox and the status must agree.
#[track_caller]
fn is_unapplied(project: &Project) -> bool {
    let fires = project.faults(&[]).contains(&"unapplied-answer".into());
    let items = inbox(project);
    assert_eq!(column(&items, "kind").contains(&"changed-answer"), fires);
    let status = project.run(&["status", "--format", "json"]).json();
    assert_eq!(status["workspaces"][0]["kind"] == "changed-answer", fires);
    fires
}

fn append(project: &Project, name: &str, text: &str) {
    project.write(name, project.read(name) + text);
}

#[test]
fn a_change_stays_until_the_agent_cites_it() {
    let project = Project::new(ALL_BUILT);
    let next = format!("/rite-plan course-correct {NEW}");
    assert!(change(&project, PICKED, "Ten days").contains(&format!("Next: {next} (built on")));
    assert!(is_unapplied(&project));
    let item = inbox(&project).remove(0);
    assert_eq!(item["command"], next);
    assert!(
        item["reason"]
            .as_str()
            .unwrap()
            .contains("from \"Seven days.\" to \"Ten days\"")
    );

    append(&project, "state.md", &format!("- Saw {NEW}\n"));
    append(
        &project,
        "decisions.md",
        &format!("- DEC-003: See {NEW}0.\n"),
    );
    assert!(is_unapplied(&project));
    append(
        &project,
        "decisions.md",
        &format!("- DEC-004: Ten days ({NEW}).\n"),
    );
    assert!(!is_unapplied(&project));
}

#[test]
fn a_person_can_end_it_too() {
    let project = Project::new(ALL_BUILT);
    change(&project, PICKED, "Ten days");
    project.run(&["review", "--agree-all"]).exits(0);
    assert!(is_unapplied(&project));
    project.run(&["review", "--agree", NEW]).exits(0);
    assert!(!is_unapplied(&project));
}

#[test]
fn only_the_last_of_several_changes_counts() {
    let project = Project::new(ALL_BUILT);
    change(&project, PICKED, "Ten days");
    change(&project, NEW, "Two weeks");
    assert_eq!(project.faults(&[]), ["unapplied-answer"]);
    assert_eq!(
        inbox(&project)[0]["command"],
        "/rite-plan course-correct q-2026-03-05-002"
    );
}

#[test]
fn what_overturns_nothing_is_not_followed() {
    let same = Project::new(ALL_BUILT);
    change(&same, PICKED, "seven days");
    let early = Project::new("");
    early.replace("state.md", "| build |", "| vet |");
    change(&early, PICKED, "Ten days");
    early.replace("state.md", "| vet |", "| build |");
    let unbuilt = Project::new("");
    unbuilt
        .run(&["resolve", "--human", ASSUMED, "Yes"])
        .exits(0);
    let done = Project::new(ALL_BUILT);
    change(&done, PICKED, "Ten days");
    done.replace("state.md", "| build |", "| done |");
    for project in [same, early, unbuilt, done] {
        assert!(!is_unapplied(&project));
    }
}

#[test]
fn with_nothing_built_on_it_the_course_needs_no_correcting() {
    let project = Project::new("");
    assert!(!change(&project, PICKED, "Ten days").contains("course-correct"));
    assert!(is_unapplied(&project));
}

#[test]
fn a_citation_from_before_the_answer_does_not_count() {
    let project = Project::new(ALL_BUILT);
    append(
        &project,
        "decisions.md",
        &format!("- DEC-003: No names, for now ({ASSUMED}).\n"),
    );
    let answered = project.run(&["resolve", "--human", ASSUMED, "Yes, show the name"]);
    answered.says(&format!("/rite-plan course-correct {ASSUMED}"));
    assert!(is_unapplied(&project));
    append(
        &project,
        "decisions.md",
        &format!("- DEC-004: Names are shown ({ASSUMED}).\n"),
    );
    assert!(!is_unapplied(&project));
}

#[test]
fn a_go_does_not_ship_over_it_even_in_a_sealed_parent() {
    let project = Project::new(&format!("{ALL_BUILT}\n//- seal.md\nVerdict: GO"));
    project.replace("state.md", "| build |", "| seal |");
    project.write(
        "/work/tools/state.md",
        "phase: frame\nsequence_parent: seed-swap\n",
    );
    change(&project, PICKED, "Ten days");
    assert!(is_unapplied(&project));
}

#[test]
fn a_decision_is_replaced_by_a_question_and_its_file_is_left_alone() {
    let project = Project::new("//- decisions.md edit\n+ - DEC-003: Names are not kept (AC-001).");
    let before = project.read("decisions.md");
    assert!(change(&project, "DEC-003", "Keep the names").contains("It supersedes DEC-003"));
    let expected = format!(
        "## {NEW}\nstatus: answered\nslice: SLICE-001\ngate: advisory\n\
         question: What replaces DEC-003? It said: Names are not kept (AC-001).\nimpact: DEC-003\n"
    );
    assert!(project.read("questions.md").contains(&expected));
    assert_eq!(project.read("decisions.md"), before);
    assert!(!column(&review(&project), "id").contains(&"DEC-003"));
    assert_eq!(project.faults(&[]), ["unapplied-answer"]);

    // A second change goes on from the first.
    assert!(change(&project, "DEC-003", "Keep initials").contains(&format!("It supersedes {NEW}")));
    assert_eq!(
        project
            .read("questions.md")
            .matches("impact: DEC-003")
            .count(),
        2
    );
    let unknown = project.run(&["resolve", "--supersede", "ASM-009", "No"]);
    unknown.exits(3).says("assumptions.md has no entry ASM-009");
}

#[test]
fn a_change_says_when_the_file_nears_its_budget() {
    let project = Project::new("");
    assert!(!change(&project, PICKED, "Ten days").contains("budget"));
    append(&project, "questions.md", &"\n".repeat(200));
    assert!(change(&project, NEW, "Two weeks").contains("near its budget"));
}
