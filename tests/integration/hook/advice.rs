//! What the agent is advised where a person would be advised otherwise. A snapshot in
//! `tests/in_process` has one message of each rule.

use super::Agent;
use crate::support::Project;

const STATE: &str = "state.md";

#[test]
fn a_held_stop_asks_for_a_pause_and_not_for_an_answer() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    agent
        .edit("questions.md", "gate: advisory", "gate: blocking")
        .expect_silence();
    let at_start = Agent::new(&project)
        .start()
        .expect_findings(&["unpaused-question"]);
    for text in [agent.stop(false).unwrap(), at_start] {
        assert!(
            text.contains("pause for it") && !text.contains("esolve"),
            "{text}"
        );
    }
}

#[test]
fn what_a_phase_is_about_to_write_is_missing_only_after_it() {
    let project = Project::new("");
    for name in ["eng-review.md", "test-plan.md", "gates.md"] {
        std::fs::remove_file(project.path(name)).unwrap();
    }
    project.replace(STATE, "| build |", "| plan |");
    let agent = Agent::new(&project);
    agent.edit(STATE, "| plan |", "| vet |").expect_silence();
    let written = Project::new("");
    agent
        .write("eng-review.md", "# Review\n\nSound.\n")
        .expect_silence();
    agent
        .write("test-plan.md", &written.read("test-plan.md"))
        .expect_silence();
    agent
        .shell(|| project.write("test-plan.md", ""))
        .expect_findings(&["missing-artifact"]);
    let text = agent.edit(STATE, "| vet |", "| build |").expect_findings(&[
        "stale-readiness",
        "missing-artifact",
        "missing-artifact",
    ]);
    assert!(text.contains("requires gates.md, which"), "{text}");
}

#[test]
fn a_new_workspace_may_get_its_cursor_last_but_before_the_stop() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    agent.write("/ACTIVE", "compost\n").expect_silence();
    agent
        .write("/work/compost/questions.md", "# Questions\n\nNone.\n")
        .expect_silence();
    assert!(agent.stop(false).unwrap().contains("[missing-state]"));
}

#[test]
fn a_manual_gate_is_a_persons_and_a_runnable_one_the_work_of_prove() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    project.write(
        "gates.md",
        project.read("gates.md") + "- [ ] G9: It reads well\n  EVIDENCE: pending\n",
    );
    let text = agent.edit(STATE, "| build |", "| prove |").text();
    let about_gates = Vec::from_iter(text.lines().filter(|line| line.contains("[unmet-gate]")));
    assert!(about_gates.iter().any(|line| line.contains("G9")), "{text}");
    for line in about_gates {
        assert!(
            line.contains("`validating` question") && !line.contains("tick"),
            "{line}"
        );
    }
}

#[test]
fn a_command_is_spelt_for_the_host() {
    let project = Project::new("");
    project.replace(STATE, "/rite-build", "$rite-build");
    let agent = Agent::new(&project);
    let text = agent
        .append("plan.md", "More.\n")
        .expect_findings(&["stale-readiness"]);
    assert!(text.contains("run $rite-vet"), "{text}");
    project.replace(STATE, "| running |", "| blocked |");
    assert!(
        agent
            .start()
            .text()
            .contains("the next step is `$rite-build")
    );
}

#[test]
fn a_start_does_not_take_the_agent_for_the_person() {
    let project = super::guards::with_field("| afk_slices_remaining | 0 |");
    project.write("/AFK", "");
    let text = Agent::new(&project).start().text();
    assert!(
        text.contains("only the user") && !text.contains("raise"),
        "{text}"
    );
}
