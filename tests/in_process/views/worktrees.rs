//! `worktrees`, which tells an editor's plugin whether a folder needs a server.

use serde_json::{Value, json};

use crate::support::Project;
use crate::support::repository::{add_worktree, main_worktree, top_of};

fn survey(project: &Project, folder: &str) -> Value {
    project.run(&["-C", folder, "worktrees"]).exits(0).json()
}

#[test]
fn a_folder_with_no_root_anywhere_has_no_project_but_something_to_watch() {
    let main = main_worktree(Project::empty());
    let found = survey(&main, ".");
    assert_eq!([&found["project"], &found["family"]], [&Value::Null; 2]);
    let watched = found["watch"].as_array().unwrap();
    assert!(watched.contains(&json!(main.top())));
    assert!(watched.contains(&json!(main.top().join(".git"))));
}

#[test]
fn a_root_in_another_worktree_makes_its_counterpart_a_project_of_the_same_family() {
    let main = main_worktree(Project::empty());
    main.write("~/src/main.c", "");
    let agent = add_worktree(&main, "agent", Project::new(""));
    let (here, there) = (survey(&main, "src"), survey(&agent, "."));
    assert_eq!(here["project"], top_of(&main));
    assert_eq!(there["project"], top_of(&agent));
    assert_eq!(here["family"], there["family"]);

    agent.write("~/src/.devrites/ACTIVE", "");
    let inner = survey(&main, "src");
    assert_eq!(inner["project"], json!(main.top().join("src")));
    assert_ne!(inner["family"], there["family"]);
}
