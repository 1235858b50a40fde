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
pub fn offered(project: &Project, words: &[&str]) -> Vec<String> {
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
