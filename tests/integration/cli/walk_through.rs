//! The commands of the two READMEs, taken from their text and run in a copy of the repository.

use std::path::Path;

use super::terminal::{CONFIRM, ENTER, ESCAPE, Terminal};
use crate::support::{Project, files_under};

const QUESTIONS: &str = "~/examples/paused/.devrites/work/seed-swap/questions.md";

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn fresh_clone() -> Project {
    let project = Project::empty();
    for (path, text) in files_under(&repository().join("examples")) {
        project.write(&format!("~/examples/{path}"), text);
    }
    project.write(
        "~/.gitignore",
        std::fs::read(repository().join(".gitignore")).unwrap(),
    );
    let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm start";
    Terminal::shell(&project, script).exits(0);
    project
}

/// The first block of shell commands in `page` that has `words`, less those that build the program.
#[track_caller]
fn commands(page: &str, words: &str) -> String {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let mut blocks = text
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let block = blocks.find(|block| block.contains(words)).expect(words);
    let lines: Vec<&str> = block
        .lines()
        .filter(|it| !it.starts_with("cargo "))
        .collect();
    format!("set -e\n{}", lines.join("\n"))
}

#[test]
fn the_readme_can_be_followed_twice() {
    let project = fresh_clone();
    let before = files_under(&project.path("~/examples"));
    for _ in 0..2 {
        let mut terminal = Terminal::shell(&project, &commands("README.md", "cd examples/morning"));
        terminal.sees("> Who gets").types(ENTER);
        terminal.sees("> 1. (recommended)").types(ENTER);
        terminal.sees(CONFIRM).types(ENTER).sees("then /rite-build");
        terminal.sees("> Should the shelf").types(ESCAPE).exits(0);
        assert!(
            project
                .read(&QUESTIONS.replace("paused", "morning"))
                .contains("answer: Whoever asks first\nanswered_by: human")
        );

        let starting_over = commands("README.md", "git restore");
        Terminal::shell(&project, &format!("cd examples/morning\n{starting_over}")).exits(0);
        assert_eq!(files_under(&project.path("~/examples")), before);
    }
}

#[test]
fn the_examples_can_be_followed_twice() {
    let project = fresh_clone();
    let before = files_under(&project.path("~/examples"));
    let run = |words| Terminal::shell(&project, &commands("examples/README.md", words));
    for _ in 0..2 {
        run("--option 1").sees("is answered").exits(0);
        let answered = project.read(QUESTIONS);
        run("--again")
            .sees("Earlier answer: Whoever asks first")
            .exits(0);
        assert_eq!(project.read(QUESTIONS), answered);
        run("git clean").exits(0);
        assert_eq!(files_under(&project.path("~/examples")), before);
    }
}
