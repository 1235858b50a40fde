//! `show`.

use serde_json::{Value, json};

use crate::support::repository::*;
use crate::support::{NOW, Project};

fn show(project: &Project, id: &str) -> Value {
    project
        .run(&["show", id, "--format", "json"])
        .exits(0)
        .json()
}

#[test]
fn an_open_question_has_the_keys_of_its_item() {
    let project = paused_since("2026-03-03T08:00:00Z");
    let shown = show(&project, PAUSED);
    for (key, value) in inbox(&project)[0].as_object().unwrap() {
        assert_eq!(&shown[key], value, "{key}");
    }
    assert_eq!(shown["status"], "open");
    assert_eq!(shown.get("answer"), Some(&Value::Null));
    project
        .run(&["show", FULL_ID])
        .exits(0)
        .says("waiting 2d 2h, blocking")
        .says("2. An email\n     business: reaches absent members\n");
}

#[test]
fn superseding_is_shown_from_both_ends() {
    let project = Project::new("");
    let (old, new) = ("q-2026-03-02-001", "q-2026-03-05-001");
    project
        .run(&["resolve", "--supersede", old, "Ten days."])
        .exits(0);
    let earlier = show(&project, old);
    assert_eq!(
        json!([
            earlier["state"],
            earlier["answer"],
            earlier["superseded_by"]
        ]),
        json!([null, "Seven days.", new])
    );
    let later = show(&project, new);
    assert_eq!(
        json!([later["answer"], later["answered_at"], later["supersedes"]]),
        json!(["Ten days.", NOW, old])
    );
    project
        .run(&["show", old])
        .says(&format!("Superseded by  {new}"));
}

#[test]
fn an_id_that_names_nothing_or_too_much_is_refused() {
    let main = main_worktree(Project::new(PAUSE));
    main.run(&["show", "q-2026-03-05-01"])
        .exits(3)
        .says("did you mean");
    main.run(&["show", "seed-swop/q-1"])
        .exits(2)
        .says("`seed-swap`?");
    let _other = add_worktree(&main, "a", paused_since("2026-03-05T08:00:00Z"));
    main.run(&["show", FULL_ID])
        .exits(2)
        .says(" show --workspace seed-swap");
    assert_eq!(show(&main, PAUSED)["project"], top_of(&main));
}

#[test]
fn an_id_of_another_workspace_is_not_taken_for_a_slip() {
    let project = Project::example("morning");
    let before = project.snapshot();
    let id = "q-2026-03-05-003";
    for words in [
        &["show", id][..],
        &["resolve", id, "Yes"],
        &["review", "--agree", id],
    ] {
        project
            .run(words)
            .exits(3)
            .says("plant-sale has no q-2026-03-05-003")
            .says("seed-swap/q-2026-03-05-003")
            .never_says("did you mean");
    }
    project.run(&["show", "AC-005"]).says("seed-swap/AC-005");
    project
        .run(&["show", "plant-sale/q-2026-03-05-003"])
        .says("did you mean q-2026-03-05-001?");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_id_is_not_called_undefined_without_naming_the_files_that_cannot_be_read() {
    let project = Project::new("");
    project.run(&["show", "AC-009"]).never_says("It may be in");
    project.write("spec.md", b"- AC-001: caf\xe9");
    project
        .run(&["show", "AC-009"])
        .exits(3)
        .says("It may be in spec.md, which is not UTF-8");
}
