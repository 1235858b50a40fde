//! A resolve that starts while an agent is in the middle of a write, or while a current engine
//! holds its lock.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;
#[cfg(any(target_os = "linux", windows))]
use std::{fs::OpenOptions, io::Write};

use crate::support::Project;

const PAUSE: &str = "//- use table-pause";
const PAUSED: &str = "q-2026-03-05-001";
/// Several times what a resolve takes that does not wait. A slow machine makes these tests weaker,
/// but never red.
const HEAD_START: Duration = Duration::from_millis(400);

/// Starts a resolve, and asserts that it is still waiting a while later.
fn start_waiting_resolve(project: &Project) -> Child {
    let mut resolve = project
        .command(&["resolve", PAUSED, "Yes"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    sleep(HEAD_START);
    assert!(
        resolve.try_wait().unwrap().is_none(),
        "the resolve did not wait"
    );
    resolve
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_rewrite_in_place_is_waited_for() {
    let project = Project::new(PAUSE);
    let text = project.read("questions.md");
    let (first_half, second_half) = text.split_at(text.find("## q-2026-03-05-002").unwrap());
    let mut agent = File::create(project.path("questions.md")).unwrap();
    agent.write_all(first_half.as_bytes()).unwrap();
    let mut resolve = start_waiting_resolve(&project);
    agent.write_all(second_half.as_bytes()).unwrap();
    drop(agent);
    assert!(resolve.wait().unwrap().success());
    assert!(
        project
            .read("questions.md")
            .ends_with(&format!("answer: Yes\n\n{second_half}"))
    );
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn output_to_a_file_that_was_opened_before_is_kept() {
    let project = Project::new(PAUSE);
    let mut agent = OpenOptions::new()
        .append(true)
        .open(project.path("state.md"))
        .unwrap();
    let mut resolve = start_waiting_resolve(&project);
    agent
        .write_all(b"- 2026-03-05 build: tests pass\n")
        .unwrap();
    drop(agent);
    assert!(resolve.wait().unwrap().success());
    assert!(
        project
            .read("state.md")
            .contains("tests pass\n- 2026-03-05T10:00:00Z build: resolved")
    );
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_fix_keeps_such_output_too() {
    let project = Project::new("");
    project.replace("state.md", "## Log", "### Log");
    let mut agent = OpenOptions::new()
        .append(true)
        .open(project.path("state.md"))
        .unwrap();
    let mut command = project.command(&["check", "--fix"]);
    let mut fix = command.stdout(Stdio::null()).spawn().unwrap();
    sleep(HEAD_START);
    agent.write_all(b"- Bring twine.\n").unwrap();
    drop(agent);
    assert!(fix.wait().unwrap().success());
    let state = project.read("state.md");
    assert!(state.contains("\n## Log") && state.contains("Bring twine."));
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_writer_that_never_closes_the_file_is_named() {
    let project = Project::new(PAUSE);
    let before = project.snapshot();
    let _agent = OpenOptions::new()
        .append(true)
        .open(project.path("state.md"))
        .unwrap();
    project
        .run(&["resolve", PAUSED, "Yes"])
        .exits(1)
        .says("state.md open for writing");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_cursor_that_is_caught_empty_is_not_taken_for_one_without_a_pause() {
    let project = Project::new(PAUSE);
    let text = project.read("state.md");
    project.write("state.md", "");
    let mut resolve = start_waiting_resolve(&project);
    project.write("state.md", text);
    assert!(resolve.wait().unwrap().success());
    assert!(project.read("state.md").contains("| status | running |"));
}

#[test]
fn a_file_that_stays_empty_is_refused() {
    std::thread::scope(|scope| {
        for (name, status) in [("state.md", 1), ("questions.md", 3)] {
            scope.spawn(move || {
                let project = Project::new(PAUSE);
                project.write(name, "");
                let before = project.snapshot();
                project
                    .run(&["resolve", PAUSED, "Yes"])
                    .exits(status)
                    .says(&format!("{name} is empty"));
                assert_eq!(project.snapshot(), before);
            });
        }
    });
}

#[test]
fn a_time_in_the_future_holds_nothing_up() {
    let project = Project::new(PAUSE);
    let tomorrow = std::time::SystemTime::now() + Duration::from_secs(86_400);
    File::open(project.path("state.md"))
        .unwrap()
        .set_modified(tomorrow)
        .unwrap();
    project.run(&["resolve", PAUSED, "Yes"]).exits(0);
}

#[test]
fn the_lock_of_current_engines_is_taken_too() {
    let project = Project::new(PAUSE);
    project.write("/.locks/features/seed-swap/.lock", "");
    let engine = File::open(project.path("/.locks/features/seed-swap/.lock")).unwrap();
    engine.lock().unwrap();
    let mut resolve = start_waiting_resolve(&project);
    drop(engine);
    assert!(resolve.wait().unwrap().success());
}

#[test]
fn that_lock_is_made_only_where_an_engine_has_made_its_folder() {
    let project = Project::new(PAUSE);
    project
        .run(&["resolve", "q-2026-03-05-002", "Yes"])
        .exits(0);
    assert!(!project.path("/.locks").exists());
    fs::create_dir(project.path("/.locks")).unwrap();
    project.run(&["resolve", PAUSED, "Yes"]).exits(0);
    assert!(project.path("/.locks/features/seed-swap/.lock").is_file());
}
