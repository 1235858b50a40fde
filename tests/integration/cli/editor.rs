//! An answer that is written in `$EDITOR`.

use std::os::unix::fs::PermissionsExt;

use super::terminal::{CONFIRM, CTRL_C, ENTER, MENU, Terminal, kept_text};
use crate::support::repository::*;
use crate::support::{Outcome, Project};

fn edit(project: &Project, editor: &str) -> Outcome {
    let mut command = project.command(&["resolve", PAUSED, "--edit"]);
    command.env("EDITOR", editor).env("PATH", "/usr/bin:/bin");
    Outcome::of(
        command
            .env("HOME", project.top())
            .env("TMPDIR", project.top()),
    )
}

fn edit_with(project: &Project, script: &str) -> Outcome {
    project.write("~/editor", script);
    edit(project, "/bin/sh editor")
}

/// An editor that applies `commands` of `sed` to the file.
fn sed(commands: &str) -> String {
    format!(r#"sed '{commands}' "$1" > edited && cp edited "$1""#)
}

#[test]
fn the_editor_shows_the_question_and_its_text_is_a_persons() {
    let project = Project::new(PAUSE);
    let script = r##"cp "$1" seen; printf '#12 has it\n# Why\nAn email\n' >> "$1""##;
    edit_with(&project, script).exits(0);
    assert!(project.read("~/seen").contains("#   2. An email\n"));
    assert_answered(&project, "|\n    #12 has it\n    # Why\n    An email");
    assert!(
        !project
            .snapshot()
            .keys()
            .any(|it| it.ends_with("ANSWER.md"))
    );
}

#[test]
fn a_shell_reads_the_setting() {
    for editor in ["~/edit Yes", "\"$HOME\"/edit Yes", "QUIET=1 ./edit 'Yes'\n"] {
        let project = Project::new(PAUSE);
        project.write("~/edit", "#!/bin/sh\necho \"$1\" > \"$2\"");
        std::fs::set_permissions(project.path("~/edit"), PermissionsExt::from_mode(0o755)).unwrap();
        edit(&project, editor).exits(0);
        assert_answered(&project, "Yes");
    }
}

#[test]
fn a_formatter_does_not_turn_the_help_into_the_answer() {
    for formatting in ["s/^#  */# /", "s/^#/##/; s/[.?]$//", r"s/^#/\\#/; G"] {
        let project = Project::new(PAUSE);
        edit_with(&project, &sed(formatting)).exits(5);
        edit_with(&project, &sed(&format!("1s/^/By post/; {formatting}"))).exits(0);
        assert_answered(&project, "By post");
    }
}

#[test]
fn an_answer_written_into_the_options_needs_a_confirmation() {
    let project = Project::new(PAUSE);
    edit_with(&project, &sed("s/An email/An email, weekly/"))
        .exits(5)
        .says("    2. An email, weekly");
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "--edit"]);
    terminal.sees("the lines of the help").sees(CONFIRM);
    terminal.types(ENTER).exits(0);
    assert_answered(&project, "2. An email, weekly");
}

#[test]
fn what_was_written_outlasts_a_failure_or_a_refusal() {
    let project = Project::new(PAUSE);
    let before = project.read("questions.md");
    edit_with(&project, "true").exits(5);
    edit_with(&project, "false").exits(1).never_says("is kept");
    edit(&project, "no-such-editor")
        .exits(1)
        .never_says("is kept");

    let failed = edit_with(&project, r#"echo Yes > "$1"; exit 1"#).exits(1);
    assert_eq!(kept_text(&failed.stderr), "Yes\n");
    edit_with(&project, r#"printf 'By post\nanswered_by: me\n' > "$1""#)
        .exits(5)
        .says("    By post\n    answered_by: me\n");
    assert_eq!(project.read("questions.md"), before);

    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal
        .chooses(MENU, "editor")
        .sees("> As written: By post");
}

#[test]
fn ctrl_c_belongs_to_the_editor() {
    let project = Project::new(PAUSE);
    let script = r#"trap '' INT; echo Editing; read -r line; echo "$line" > "$1""#;
    project.write("~/editor", script);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "--edit"]);
    terminal.sees("Editing").types(CTRL_C).sees("^C");
    terminal.types("By post").types(ENTER);
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "By post");
}

#[test]
fn an_editor_that_ctrl_c_ends_leaves_its_file() {
    let project = Project::new(PAUSE);
    project.write("~/editor", r#"echo Yes > "$1"; echo Editing; read -r line"#);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "--edit"]);
    terminal.sees("Editing").types(CTRL_C).exits(1);
    assert_eq!(kept_text(&terminal.screen()), "Yes\n");
}

#[test]
fn a_signal_during_the_edit_names_the_file() {
    let project = Project::new(PAUSE);
    project.write(
        "~/editor",
        r#"echo Yes > "$1"; kill $(cat pid); read -r line"#,
    );
    let script = format!("echo $$ > pid; exec devrites-lsp resolve {PAUSED} --edit");
    let mut terminal = Terminal::shell(&project, &script);
    terminal.exits(143);
    assert_eq!(kept_text(&terminal.screen()), "Yes\n");
}
