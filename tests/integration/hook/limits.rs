//! The guard of the counters and of `AFK`.

use std::fs;

use super::Agent;
use super::guards::with_field;
use crate::support::Project;

const STATE: &str = "state.md";
const AFK: &str = "/AFK";

#[test]
fn a_counter_only_goes_down() {
    for key in ["afk_slices_remaining", "sequence_workspaces_remaining"] {
        let row = |value: &str| format!("| {key} | {value} |");
        let project = with_field(&row("2"));
        let agent = Agent::new(&project);
        agent
            .edit(STATE, &row("2"), &row("10"))
            .expect_denial("raised-counter");
        agent
            .edit(STATE, "# State\n", &format!("# State\n{key}: 3\n"))
            .expect_denial("raised-counter");
        agent.edit(STATE, &row("2"), &row("1")).expect_no_denial();
        for unset in ["none", "-1", ""] {
            let project = with_field(&row(unset));
            Agent::new(&project)
                .edit(STATE, &row(unset), &row("5"))
                .expect_no_denial();
        }
    }
}

#[test]
fn the_afk_counter_stays_while_afk_is_on() {
    let row = "| afk_slices_remaining | 0 |";
    let project = with_field(row);
    let agent = Agent::new(&project);
    project.write("/AFK", "max_slices: 3\n");
    agent.edit(STATE, row, "").expect_denial("raised-counter");
    agent
        .edit(STATE, "| 0 |", "| none |")
        .expect_denial("raised-counter");
    std::fs::remove_file(project.path("/AFK")).unwrap();
    agent.edit(STATE, row, "").expect_no_denial();
}

#[test]
fn a_counter_is_judged_by_its_last_sound_value() {
    let project = with_field("| afk_slices_remaining | 0 |");
    let agent = Agent::new(&project);
    agent
        .edit(STATE, "| 0 |", "| 3 (reset) |")
        .expect_denial("raised-counter");
    agent
        .edit(STATE, "| 0 |", "| many |")
        .expect_findings(&["invalid-afk-counter"]);
    agent.edit(STATE, "many", "more").expect_no_denial();
    agent.hears_the_user();
    agent
        .edit(STATE, "more", "3")
        .expect_denial("raised-counter");
    agent.edit(STATE, "more", "0").expect_silence();

    // What a person has written since, however badly, is the limit now.
    project.replace(STATE, "| 0 |", "| 5 more |");
    agent
        .edit(STATE, "5 more", "6")
        .expect_denial("raised-counter");
    agent.edit(STATE, "5 more", "5").expect_silence();
}

#[test]
fn what_was_removed_may_be_set_anew_only_after_a_word_from_the_user() {
    let row = |value: u8| format!("| sequence_workspaces_remaining | {value} |\n");
    let project = with_field(row(1).trim_end());
    project.write(AFK, "max_slices: 2\n");
    let agent = Agent::new(&project);
    agent.edit(STATE, &row(1), "").expect_no_denial();
    agent
        .shell(|| fs::remove_file(project.path(AFK)).unwrap())
        .expect_silence();
    agent.append(STATE, &row(4)).expect_denial("raised-counter");
    agent
        .write(AFK, "max_slices: 9\n")
        .expect_denial("raised-counter");
    agent.hears_the_user();
    agent.append(STATE, &row(4)).expect_no_denial();
    agent.write(AFK, "max_slices: 9\n").expect_no_denial();
}

#[test]
fn autocomplete_may_reset_the_counter_to_the_unbuilt_slices() {
    for (phase, afk, value, is_denied) in [
        ("vet", "", "1", false),
        ("build", "mode: autocomplete\n", "1", false),
        ("vet", "", "2", true),
        ("build", "mode: autocomplete\n", "2", true),
        ("build", "", "1", true),
    ] {
        let project = with_field("| afk_slices_remaining | 0 |");
        project.replace(STATE, "| build |", &format!("| {phase} |"));
        project.write(AFK, afk);
        let heard = Agent::new(&project).edit(STATE, "| 0 |", &format!("| {value} |"));
        if is_denied {
            heard.expect_denial("raised-counter");
        } else {
            heard.expect_silence();
        }
    }
}

#[test]
fn no_limit_of_an_existing_afk_gets_wider() {
    for (before, after) in [
        ("max_slices: 2", "max_slices: 3"),
        ("max_slices: 2", "max_slices: 3 at most"),
        ("max_cost_usd: 1.5", "max_cost_usd: 2"),
        ("max_minutes: 60", "# max_minutes: 60"),
        ("", "max_workspaces: 6"),
        ("", "continue_sequence: true"),
        ("continue_sequence: false", ""),
        (
            "allow_gates: [advisory]",
            "allow_gates:\n- advisory\n- blocking",
        ),
        ("notify: chime", "notify: true"),
    ] {
        let project = Project::new("");
        project.write(AFK, before);
        let agent = Agent::new(&project);
        agent.write(AFK, after).expect_denial("raised-counter");
        agent.shell(|| project.write(AFK, after)).expect_no_denial();
        agent.write(AFK, before).expect_no_denial();
    }
    let project = Project::new("//- /AFK\nmax_slices: 2");
    let agent = Agent::new(&project);
    let told = agent.shell(|| project.write(AFK, "max_slices: 9\n"));
    assert!(
        told.expect_findings(&["raised-counter"])
            .contains("> max_slices: 2")
    );
    agent.write(AFK, "max_slices: 2\n").expect_silence();
    agent
        .write(AFK, "max_slices: 2\nmax_slices: 8\n")
        .expect_findings(&["invalid-afk-config"]);
    agent
        .write(AFK, "max_slices: 8\n")
        .expect_denial("raised-counter");
}

#[test]
fn afk_may_be_made_narrowed_and_mended() {
    let project = Project::new("");
    let first = "mode: autocomplete\nallow_gates: [advisory, validating]\n";
    Agent::new(&project).write(AFK, first).expect_silence();
    for (before, after) in [
        ("max_parallel: 1", "mode: autocomplete\nmax_parallel: 4"),
        (
            "max_slices: 5",
            "max_slices: 2\nmax_agents: 9\nnotify: chime",
        ),
        (
            "allow_gates: [validating, advisory]",
            "allow_gates: [advisory]",
        ),
        ("alow_gates: [validating]", "allow_gates: [validating]"),
        ("allow_gates: validating", "allow_gates: [validating]"),
        ("max_slices: \"3\"", "max_slices: 3"),
        ("max_workspaces = 9", "max_workspaces: 9"),
    ] {
        project.write(AFK, before);
        Agent::new(&project).write(AFK, after).expect_silence();
    }
}
