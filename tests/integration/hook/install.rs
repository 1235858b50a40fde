//! `hook install` and `hook uninstall`.

use serde_json::{Value, json};

use super::Agent;
use super::agent::reply_to;
use crate::support::repository::{add_worktree, main_worktree};
use crate::support::{Outcome, Project};

const CLAUDE: &str = "~/.claude/settings.local.json";
const SHARED: &str = "~/.claude/settings.json";
const CODEX: &str = "~/.codex/hooks.json";
const COMMAND: &str = "devrites-lsp hook || exit 0";
const COMMON_EVENTS: &str = "SessionStart UserPromptSubmit PreToolUse PermissionRequest \
                             PostToolUse SubagentStop Stop SessionEnd";

fn settings(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

/// Settings that run `command` for the events of both hosts, and for `more`.
fn installed(more: &str, command: &str) -> Value {
    let mut events = json!({});
    for name in COMMON_EVENTS.split(' ').chain(more.split(' ')) {
        events[name] = json!([{"hooks": [{"type": "command", "command": command}]}]);
    }
    json!({"hooks": events})
}

fn installed_for_claude(command: &str) -> Value {
    installed("PostToolUseFailure Notification", command)
}

fn run_with_home(project: &Project, home: &Project, arguments: &[&str]) -> Outcome {
    let mut command = project.command(arguments);
    command
        .env("HOME", home.top())
        .env("USERPROFILE", home.top());
    Outcome::of(&mut command).exits(0)
}

#[test]
fn each_host_gets_its_events_from_anywhere_in_the_project() {
    let project = Project::new("");
    let files = project.snapshot();
    let mut from_below = project.command(&["hook", "install", "claude"]);
    Outcome::of(from_below.current_dir(project.path("/work")))
        .exits(0)
        .says("only when the host is started in that folder");
    project
        .run(&["hook", "install", "codex"])
        .exits(0)
        .says("/hooks");
    assert_eq!(settings(&project, CLAUDE), installed_for_claude(COMMAND));
    assert_eq!(settings(&project, CODEX), installed("Interrupt", COMMAND));

    project.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(project.snapshot(), files);
    assert!(!project.path("~/.claude").exists());
}

#[test]
fn from_a_worktree_it_goes_to_the_main_checkout_and_is_hidden_from_git() {
    let main = main_worktree(Project::new(""));
    main.write("~/.git/info/exclude", "*.swp");
    let side = add_worktree(&main, "side", Project::new(""));
    let files = side.snapshot();
    for host in ["claude", "claude", "codex"] {
        side.run(&["hook", "install", host]).exits(0);
    }
    assert_eq!(settings(&main, CLAUDE), installed_for_claude(COMMAND));
    assert_eq!(settings(&main, CODEX), installed("Interrupt", COMMAND));
    assert_eq!(
        main.read("~/.git/info/exclude"),
        "*.swp\n**/.claude/settings.local.json\n"
    );
    assert_eq!(side.snapshot(), files);
}

#[test]
fn shared_and_user_each_have_their_own_file() {
    let (project, home) = (main_worktree(Project::new("")), Project::empty());
    run_with_home(&project, &home, &["hook", "install", "claude", "--shared"]).says("Commit");
    run_with_home(&project, &home, &["hook", "install", "codex", "--shared"]);
    assert_eq!(settings(&project, SHARED), installed_for_claude(COMMAND));
    assert!(!project.path(CLAUDE).exists() && home.snapshot().is_empty());

    for host in ["claude", "codex"] {
        run_with_home(&home, &home, &["hook", "install", host, "--user"]);
    }
    run_with_home(&project, &home, &["hook", "install", "codex"]);
    run_with_home(&project, &home, &["hook", "uninstall"]);
    assert!(!project.path(SHARED).exists());
    assert_eq!(settings(&home, SHARED), installed_for_claude(COMMAND));
    assert_eq!(settings(&home, CODEX), installed("Interrupt", COMMAND));
    run_with_home(&home, &home, &["hook", "uninstall", "--user"]);
    assert!(home.snapshot().is_empty());
}

#[test]
fn the_entry_for_worktrees_serves_only_those_that_codex_leaves_out() {
    let paused = || Project::new("//- use table-pause");
    let (main, home) = (main_worktree(paused()), Project::empty());
    run_with_home(&main, &home, &["hook", "install", "codex"]).says("linked worktrees");
    let command = "devrites-lsp hook --for-worktrees || exit 0";
    assert_eq!(settings(&home, CODEX), installed("Interrupt", command));

    let is_served = |project: &Project| {
        let start = Agent::new(project).event("SessionStart", json!({}));
        let mut hook = project.command(&["hook", "--for-worktrees"]);
        hook.env("XDG_CACHE_HOME", home.top());
        reply_to(&mut hook, start.to_string().as_bytes()).is_some()
    };
    let side = add_worktree(&main, "side", paused());
    assert!(is_served(&side) && !is_served(&main) && !is_served(&paused()));
    side.write("~/.codex/config.toml", "");
    assert!(!is_served(&side));
    side.remove_folder("~/.codex");
    main.run(&["hook", "uninstall"]).exits(0);
    assert!(!is_served(&side));
}

#[test]
fn the_entry_of_an_earlier_version_is_brought_up_to_date() {
    let project = Project::new("");
    let hooks = json!([{"type": "command", "command": COMMAND}]);
    let tools = json!([{"matcher": "Write|Edit|Bash", "hooks": hooks}]);
    let events =
        json!({"SessionStart": [{"hooks": hooks}], "PreToolUse": tools, "PostToolUse": tools});
    project.write(SHARED, json!({"hooks": events}).to_string());
    let install = project.run(&["hook", "install", "claude"]);
    install.exits(0).says("Updated").says("Added");
    for name in [SHARED, CLAUDE] {
        assert_eq!(settings(&project, name), installed_for_claude(COMMAND));
    }
}

#[test]
fn its_own_entry_is_known_in_any_form() {
    let from_path = |program: &str| format!("{program} hook || {COMMAND}");
    let shell = |command: &str| json!({"type": "command", "command": command});
    for (entry, updated) in [
        (
            json!({"type": "command", "command": "devrites-lsp", "args": ["hook"]}),
            COMMAND.into(),
        ),
        (
            shell("devrites-lsp hook 2>/dev/null || true"),
            COMMAND.into(),
        ),
        (shell("sh -c 'devrites-lsp hook; exit 0'"), COMMAND.into()),
        (
            shell("'/my tools/devrites-lsp' hook"),
            from_path("'/my tools/devrites-lsp'"),
        ),
        (
            shell("C:\\bin\\devrites-lsp.exe hook"),
            from_path("C:\\bin\\devrites-lsp.exe"),
        ),
        (
            shell("npx -y devrites-lsp@0.2 hook"),
            from_path("npx -y devrites-lsp@0.2"),
        ),
    ] {
        let project = Project::new("");
        let group = json!({"hooks": [entry]});
        let text = json!({"hooks": {"Stop": [group], "PreToolUse": [group, group]}}).to_string();
        project.write(CODEX, &text);
        project.run(&["hook", "install", "codex"]).exits(0);
        assert_eq!(settings(&project, CODEX), installed("Interrupt", &updated));
        project.write(CODEX, &text);
        project.run(&["hook", "uninstall"]).exits(0);
        assert_eq!(settings(&project, CODEX), json!({}));
    }
}

#[test]
fn the_matcher_of_another_hook_is_kept() {
    let project = Project::new("");
    let (ours, theirs) = (
        json!({"type": "command", "command": COMMAND}),
        json!({"command": "lint && devrites-lsp hook"}),
    );
    let group = json!({"matcher": "Edit", "hooks": [ours, theirs]});
    project.write(CODEX, json!({"hooks": {"PreToolUse": [group]}}).to_string());
    project.run(&["hook", "install", "codex"]).exits(0);
    assert_eq!(
        settings(&project, CODEX)["hooks"]["PreToolUse"],
        json!([{"matcher": "Edit", "hooks": [theirs]}, {"hooks": [ours]}])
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
        let text = project.read(CLAUDE);
        assert_eq!(text.matches(COMMAND).count(), 10);
        project
            .run(&["hook", "install", "claude"])
            .exits(0)
            .says("already");
        assert_eq!(project.read(CLAUDE), text);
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
        assert!(!project.path(CLAUDE).exists());
    }

    #[test]
    fn a_linked_file_keeps_its_link_and_mode() {
        let project = Project::new(
            "//- ~/dotfiles.json\n{}\n//- ~/.claude/settings.local.json link ../dotfiles.json",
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
