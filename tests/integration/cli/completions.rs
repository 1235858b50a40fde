//! Shell completion.

use crate::support::Project;

#[test]
fn each_shell_has_a_script() {
    let project = Project::empty();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project
            .run(&["completions", shell])
            .exits(0)
            .says("DEVRITES_COMPLETE");
    }
    project.run(&["completions", "cmd"]).exits(2);
}

/// What a real Bash, with the script loaded, offers for the last of `words`.
#[cfg(unix)]
fn offered(project: &Project, words: &[&str]) -> Vec<String> {
    use std::path::Path;

    use crate::support::{BINARY, Outcome};

    let script = r#"
        eval "$(devrites-lsp completions bash)"
        COMP_WORDS=(devrites-lsp "$@")
        COMP_CWORD=$#
        function=$(complete -p devrites-lsp | sed 's/.*-F \([^ ]*\).*/\1/')
        "$function" devrites-lsp "${!#}"
        printf '%s\n' "${COMPREPLY[@]}"
    "#;
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut bash = std::process::Command::new("bash");
    bash.args(["-c", script, "bash"])
        .args(words)
        .current_dir(project.top())
        .env_clear()
        .env("HOME", project.top().parent().unwrap())
        .env("PATH", format!("{folder}:/usr/bin:/bin"));
    let stdout = Outcome::of(&mut bash).exits(0).stdout;
    stdout.split_whitespace().map(String::from).collect()
}

#[test]
#[cfg(unix)]
fn commands_options_rule_codes_and_slugs_are_offered() {
    let project = Project::new("//- /work/s$(date)/state.md\nphase: spec");
    assert_eq!(offered(&project, &["res"]), ["resolve"]);
    assert_eq!(offered(&project, &["check", "--de"]), ["--deny-warnings"]);
    assert_eq!(offered(&project, &["--check", "--de"]), ["--deny-warnings"]);
    assert_eq!(offered(&project, &["explain", "stub"]), ["stub-section"]);
    assert_eq!(
        offered(&project, &["resolve", "--workspace", "s"]),
        ["seed-swap"]
    );

    let top = project.top().to_str().unwrap();
    let words = ["-C", top, "resolve", "--workspace", "s"];
    assert_eq!(offered(&Project::empty(), &words), ["seed-swap"]);
}

#[test]
#[cfg(unix)]
fn the_ids_that_a_command_can_take_are_offered() {
    use crate::support::repository::{PAUSE, PAUSED, add_worktree, main_worktree};

    let main = main_worktree(Project::new(PAUSE));
    let _other = add_worktree(&main, "a", Project::new(""));
    let (advisory, closed) = ("q-2026-03-05-002", "q-2026-03-02-001");
    assert_eq!(offered(&main, &["resolve", "q"]), [PAUSED, advisory]);
    assert_eq!(offered(&main, &["resolve", "--supersede", "q"]), [closed]);
    assert_eq!(offered(&main, &["show", "q"]), [closed, PAUSED, advisory]);
    assert_eq!(
        offered(&main, &["resolve", "seed-swap/q-2026-03-04"]),
        ["seed-swap/q-2026-03-04-001"]
    );
}

#[test]
#[cfg(unix)]
fn ids_are_offered_however_the_options_are_written() {
    let project = Project::new("//- /work/compost/questions.md\n## q-1\nstatus: open");
    for options in [
        &["--workspace", "=", "compost"][..],
        &["--workspace=compost"],
        &["--workspace", "'compost'"],
        &["-C", "~/allotment\\ é\\ #1", "--workspace", "compost"],
        &["--workspace", "compost", "-C", "\"$HOME/allotment é #1\""],
    ] {
        let mut words = [&["resolve"], options, &["q"]].concat();
        if options.contains(&"-C") {
            words.splice(0..0, ["-C", "/"]);
        }
        assert_eq!(offered(&project, &words), ["q-1"], "{options:?}");
    }
    let words = ["show", "--workspace", "=", "c"];
    assert_eq!(offered(&project, &words), ["compost"]);
}

#[test]
#[cfg(unix)]
fn only_lost_answers_are_offered_for_again() {
    use crate::support::repository::{PAUSED, with_lost_answer};

    let project = with_lost_answer();
    assert_eq!(offered(&project, &["resolve", "--ag"]), ["--again"]);
    assert_eq!(offered(&project, &["resolve", "--no"]), ["--no-human"]);
    assert_eq!(offered(&project, &["resolve", "--again", "q"]), [PAUSED]);
}
