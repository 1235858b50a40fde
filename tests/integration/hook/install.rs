//! `hook install` and `hook uninstall`.

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

const CLAUDE: &str = "~/.claude/settings.json";
const CODEX: &str = "~/.codex/hooks.json";
const COMMAND: &str = "devrites-lsp hook || exit 0";

fn settings(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

#[test]
fn each_host_gets_its_events_from_anywhere_in_the_project() {
    let project = Project::new("");
    let mut from_below = project.command(&["hook", "install", "claude"]);
    Outcome::of(from_below.current_dir(project.path("/work")))
        .exits(0)
        .says("settings.json");
    project
        .run(&["hook", "install", "codex"])
        .exits(0)
        .says("/hooks");

    let hooks = json!([{"type": "command", "command": COMMAND}]);
    let always = json!([{"hooks": hooks}]);
    let tools = json!([{"matcher": "Write|Edit|Bash", "hooks": hooks}]);
    let events = json!({"SessionStart": always, "PreToolUse": tools, "PostToolUse": tools, "PostToolUseFailure": tools, "Stop": always});
    assert_eq!(settings(&project, CLAUDE), json!({"hooks": events}));
    let tools = json!([{"matcher": "apply_patch|Bash", "hooks": hooks}]);
    let events =
        json!({"SessionStart": always, "PreToolUse": tools, "PostToolUse": tools, "Stop": always});
    assert_eq!(settings(&project, CODEX), json!({"hooks": events}));

    project.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(
        [settings(&project, CLAUDE), settings(&project, CODEX)],
        [json!({}), json!({})]
    );
}

#[test]
fn both_can_be_repeated_and_keep_every_other_byte() {
    let own = "{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\"hooks\": [{\"command\": \"chime\"}]}\n\t\t],\n\t\t\"Other\": []\n\t},\n\t\"a\": [\"\\u00e9\"]\n}\n";
    for original in [own.into(), format!("\u{feff}{}", own.replace('\n', "\r\n"))] {
        let project = Project::new("");
        project.write(CLAUDE, &original);
        project
            .run(&["hook", "install", "claude"])
            .exits(0)
            .says("Added");
        let installed = project.read(CLAUDE);
        assert_eq!(installed.matches(COMMAND).count(), 5);
        project
            .run(&["hook", "install", "claude"])
            .exits(0)
            .says("already");
        assert_eq!(project.read(CLAUDE), installed);
        for expected in ["Removed", "not in"] {
            project
                .run(&["hook", "uninstall", "claude"])
                .exits(0)
                .says(expected);
            assert_eq!(project.read(CLAUDE), original);
        }
    }
}

#[test]
fn a_hook_that_shares_our_group_stays() {
    let project = Project::new("");
    let with = |hooks: Value| json!({"hooks": {"Stop": [{"hooks": hooks}]}});
    let theirs = json!({"command": "echo devrites-lsp hook || exit 0"});
    project.write(
        CODEX,
        with(json!([{"command": "devrites-lsp hook"}, theirs])).to_string(),
    );
    project.run(&["hook", "install", "codex"]).exits(0);
    assert_eq!(
        settings(&project, CODEX)["hooks"]["Stop"],
        json!([{"hooks": [{"command": COMMAND}, theirs]}])
    );
    project.run(&["hook", "uninstall", "codex"]).exits(0);
    assert_eq!(settings(&project, CODEX), with(json!([theirs])));
}

#[test]
fn settings_that_it_cannot_read_are_left_alone() {
    for text in [
        "{",
        "{\"a\": 1,}",
        "// note\n{}",
        "[]",
        "{\"hooks\": 1}",
        "{\"hooks\": {\"Stop\": {}}}",
        "{\"hooks\": {}, \"hooks\": {}}",
    ] {
        let project = Project::new("");
        project.write(CLAUDE, text);
        project
            .run(&["hook", "install", "claude"])
            .exits(1)
            .says("left as it was");
        project.run(&["hook", "uninstall", "claude"]);
        assert_eq!(project.read(CLAUDE), text);
    }
}

#[test]
fn nothing_is_made_outside_a_project_or_by_uninstall() {
    let project = Project::empty();
    project.write("~/.git/HEAD", "");
    project.run(&["hook", "install", "claude"]).exits(2);
    project.write("/ACTIVE", "");
    project.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(project.snapshot().len(), 2);
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;
    use std::process::Command;

    use super::{CLAUDE, COMMAND, json, settings};
    use crate::hook::Agent;
    use crate::hook::agent::reply_to;
    use crate::support::{BINARY, Outcome, Project};

    fn shell(command: &str, path: &Path) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", command]).env_clear().env("PATH", path);
        shell
    }

    #[test]
    fn the_command_blocks_nobody_whose_program_is_older_or_absent() {
        let project = Project::new("");
        let bin = project.path("~/bin");
        assert_eq!(reply_to(&mut shell(COMMAND, &bin), b""), None);
        fs::create_dir(&bin).unwrap();
        // Like version 0.1.0, this exits 2 when it is given `hook`.
        symlink("/bin/sh", bin.join("devrites-lsp")).unwrap();
        project.write("~/hook", "exit 2");
        Outcome::of(shell("devrites-lsp hook", &bin).current_dir(project.top())).exits(2);
        assert_eq!(
            reply_to(shell(COMMAND, &bin).current_dir(project.top()), b""),
            None
        );
    }

    #[test]
    fn from_npm_the_command_tries_the_binary_and_then_the_path() {
        let project = Project::new("//- use table-pause");
        let start = Agent::new(&project)
            .event("SessionStart", json!({}))
            .to_string();
        let folder = Path::new(BINARY).canonicalize().unwrap().with_file_name("");
        let home = folder.parent().unwrap();
        let mut install = project.command(&["hook", "install", "claude"]);
        Outcome::of(
            install
                .env("DEVRITES_LSP_LAUNCHER", "npm")
                .env("HOME", home),
        )
        .exits(0);
        let installed = settings(&project, CLAUDE);
        let command = installed["hooks"]["Stop"][0]["hooks"][0]["command"]
            .as_str()
            .unwrap();
        assert!(!command.contains(home.to_str().unwrap()), "{command}");

        let nowhere = project.top();
        for (home, path, is_found) in [
            (home, nowhere, true),
            (nowhere, &folder, true),
            (nowhere, nowhere, false),
        ] {
            let input = if is_found { start.as_bytes() } else { b"" };
            assert_eq!(
                reply_to(shell(command, path).env("HOME", home), input).is_some(),
                is_found
            );
        }
        project
            .run(&["hook", "install", "claude"])
            .exits(0)
            .says("already");
        project.run(&["hook", "uninstall"]).exits(0);
        assert_eq!(settings(&project, CLAUDE), json!({}));
    }

    #[test]
    fn a_linked_file_keeps_its_link_and_mode() {
        let project = Project::new(
            "//- ~/dotfiles.json\n{}\n//- ~/.claude/settings.json link ../dotfiles.json",
        );
        let target = project.path("~/dotfiles.json");
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        project.run(&["hook", "install", "claude"]).exits(0);
        assert!(project.read("~/dotfiles.json").contains(COMMAND));
        assert_eq!(
            fs::metadata(target).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }
}
