//! An agent answers for its own calls, and not for what people and other agents write meanwhile.

use std::fs;

use serde_json::json;

use super::Agent;
use crate::support::Project;

const STATE: &str = "state.md";
const QUESTIONS: &str = "questions.md";

#[test]
fn an_answer_that_a_person_gives_during_an_edit_is_not_forged() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let (old, new) = ("# Questions\n", "# Questions\n\nA note.\n");
    let input = json!({"file_path": project.path(QUESTIONS), "old_string": old, "new_string": new});
    let call = agent.begin("Edit", input);
    project
        .run(&["resolve", "--human", "q-2026-03-04-001", "Yes"])
        .exits(0);
    project.replace(QUESTIONS, old, new);
    agent.end(call).expect_silence();
}

#[test]
fn a_script_that_writes_its_copy_over_a_persons_answer_is_told() {
    let project = Project::new("");
    let copy = project.read(QUESTIONS);
    let script = json!({"command": "python3 tidy.py .devrites/work/seed-swap/questions.md"});
    let told = Agent::new(&project)
        .call("Bash", script, || {
            project
                .run(&["resolve", "--human", "q-2026-03-04-001", "No names"])
                .exits(0);
            project.write(QUESTIONS, copy + "\n");
        })
        .expect_findings(&["lost-answer"]);
    assert!(told.contains("No names"), "{told}");
}

#[test]
fn a_slow_edit_or_command_does_not_take_over_the_fault_of_another() {
    let project = Project::new("");
    let (innocent, guilty) = (Agent::new(&project), Agent::new(&project));
    let input =
        json!({"file_path": project.path(STATE), "old_string": "# State", "new_string": "# Now"});
    let edit = innocent.begin("Edit", input);
    guilty
        .edit(STATE, "| build |", "| biuld |")
        .expect_findings(&["invalid-phase"]);
    project.replace(STATE, "# State", "# Now");
    innocent.end(edit).expect_silence();
    assert!(innocent.stop(false).is_none() && guilty.stop(false).is_some());

    let build = innocent.begin_command();
    let script = guilty.begin(
        "Bash",
        json!({"command": "sed -i s/4/x/ .devrites/work/*/state.md"}),
    );
    project.replace(STATE, "| 4 |", "| x |");
    innocent.end(build).expect_silence();
    guilty.end(script).expect_findings(&["invalid-schema"]);
    assert_eq!(innocent.stop(false), None);
}

#[test]
fn a_workspace_that_is_renamed_brings_nothing_new_and_one_that_is_deleted_is_told() {
    let project = Project::new("//- /ACTIVE remove");
    project.replace(STATE, "| build |", "| biuld |");
    let agent = Agent::new(&project);
    let (old, new) = (project.path("/work/seed-swap"), project.path("/work/seeds"));
    let rename = json!({"command": "mv .devrites/work/seed-swap .devrites/work/seeds"});
    agent
        .call("Bash", rename, || fs::rename(&old, &new).unwrap())
        .expect_silence();
    assert_eq!(agent.stop(false), None);

    let delete = json!({"command": "rm -r .devrites/work/seeds"});
    let told = agent
        .call("Bash", delete, || fs::remove_dir_all(&new).unwrap())
        .expect_findings(&["edited-history", "removed-question"]);
    assert!(told.contains("Seven days."), "{told}");
}

#[test]
fn what_follows_from_a_persons_answer_is_not_the_agents_fault() {
    let project = Project::new("//- use table-pause");
    project.replace(QUESTIONS, "gate: advisory", "gate: blocking");
    let agent = Agent::new(&project);
    agent.append("README.md", "More.\n").expect_silence();
    let answer = || {
        drop(
            project
                .run(&["resolve", "--human", "q-2026-03-05-001", "Yes"])
                .exits(0),
        )
    };
    agent.shell(answer).expect_silence();
    assert!(project.run(&["check"]).stdout.contains("unpaused-question"));
    assert_eq!(agent.stop(false), None);
}

#[cfg(unix)]
#[test]
fn what_git_puts_in_place_is_no_edit_but_a_commit_hides_none() {
    let project = Project::new("");
    let git = |line: &str| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"]);
        command.args(line.split(' ')).current_dir(project.top());
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        assert!(command.output().unwrap().status.success(), "{line}");
    };
    for line in ["init -b main", "add -A", "commit -m first", "branch old"] {
        git(line);
    }
    let agent = Agent::new(&project);
    agent
        .shell(|| {
            project.replace(QUESTIONS, "Seven", "Ten");
            git("commit -am second");
        })
        .expect_findings(&["edited-history"]);
    for line in [
        "switch old",
        "merge main",
        "reset --hard HEAD~",
        "cherry-pick main",
    ] {
        agent.shell(|| git(line)).expect_silence();
    }
    project.replace(QUESTIONS, "Ten", "Two");
    project.replace(STATE, "| build |", "| biuld |");
    for line in ["stash", "stash pop"] {
        agent.shell(|| git(line)).expect_silence();
    }
    assert_eq!(agent.stop(false), None);
}
