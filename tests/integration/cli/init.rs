//! `init`, with an empty home folder and stand-ins for the programs that it looks for.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::terminal::{ENTER, ESCAPE, Terminal};
use crate::hook::Agent;
use crate::support::repository::{add_worktree, main_worktree};
use crate::support::{BINARY, Outcome, Project, files_under};

const LANGUAGES: &str = "~/.config/helix/languages.toml";
const PLUGIN: &str = "~/.local/share/nvim/site/devrites";
const LAUNCHER: &str = "~/.local/share/devrites-lsp/bin/devrites-lsp";
const RECEIPT: &str = "~/.local/share/devrites-lsp/init.json";
const CLAUDE: &str = "~/.claude/settings.local.json";
const ALL: &str = "claude codex nvim hx bash zsh fish";

struct Machine {
    project: Project,
    home: Project,
    programs: Project,
}

impl Machine {
    fn with(programs: &str) -> Self {
        let machine = Self {
            project: main_worktree(Project::new("")),
            home: Project::empty(),
            programs: Project::empty(),
        };
        for name in programs.split_whitespace() {
            machine.programs.write(&format!("~/{name}"), "");
        }
        machine
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.project.top())
            .env_clear()
            .env("HOME", self.home.top())
            .env("PATH", self.programs.top());
        command
    }

    fn init(&self, options: &[&str]) -> Outcome {
        Outcome::of(self.command(BINARY).arg("init").args(options))
    }

    /// Every folder, link and file of the home and the project, with the text of the small ones.
    fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        let mut found = BTreeMap::new();
        let mut folders = vec![self.home.top().to_owned(), self.project.top().into()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, metadata) = (entry.path(), entry.metadata().unwrap());
                let mut text = format!("{:o} ", metadata.permissions().mode());
                if metadata.is_dir() {
                    folders.push(path.clone());
                } else if metadata.is_file() && metadata.len() < 1 << 20 {
                    text += &fs::read_to_string(&path).unwrap();
                }
                found.insert(path, text);
            }
        }
        found
    }

    /// Sets up twice and removes. Gives the text that `name` in the home had meanwhile.
    #[track_caller]
    fn round_trip(&self, name: &str) -> String {
        let before = self.snapshot();
        self.init(&["--yes"]).exits(0).says("Set up ");
        let (set_up, text) = (self.snapshot(), self.home.read(name));
        let again = self.init(&["--yes"]).exits(0).says("in place");
        again.never_says("Set up ");
        assert_eq!(self.snapshot(), set_up);
        self.init(&["--remove"]).exits(0).never_says("except");
        assert_eq!(self.snapshot(), before);
        text
    }

    fn append(&self, name: &str, text: &str) {
        self.home.write(name, self.home.read(name) + text);
    }
}

#[test]
fn without_a_yes_it_lists_and_writes_nothing() {
    let machine = Machine::with("claude nvim code");
    let manifest = "# devrites-version: 6.4.4\n";
    machine
        .project
        .write("~/.claude/devrites.manifest", manifest);
    let side = add_worktree(&machine.project, "side", Project::new(""));
    let before = machine.snapshot();
    machine
        .init(&[])
        .exits(0)
        .says("(DevRites 6.4.4)")
        .says(side.top().to_str().unwrap())
        .says("Claude Code  missing")
        .says("code --install-extension")
        .says("Not found: Codex, Helix.")
        .says("Nothing was written");
    machine
        .init(&["--remove"])
        .exits(0)
        .says("nothing to remove");
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn an_empty_home_is_set_up_once_and_left_empty() {
    let text = Machine::with(ALL).round_trip("~/.codex/hooks.json");
    assert!(text.contains("hook --for-worktrees"));
}

#[test]
fn the_copies_are_those_of_the_sources() {
    let machine = Machine::with("nvim hx");
    machine.init(&["--yes"]).exits(0);
    let editors = Path::new(env!("CARGO_MANIFEST_DIR")).join("editors");
    for (source, copy) in [("neovim", PLUGIN), ("helix", "~/.config/helix")] {
        let folders = [editors.join(source), machine.home.path(copy)];
        let [mut sources, mut copies] = folders.map(|it| files_under(&it));
        sources.retain(|name, _| name.contains('/'));
        copies.retain(|name, _| name.contains('/'));
        assert!(sources.len() > 1 && sources == copies, "{source}");
    }
}

#[test]
fn the_layout_of_helixs_settings_is_kept() {
    for old in [
        "",
        "# Mine\n[[language]]\nname   = 'rust' # why",
        "\u{feff}[[language]]\r\nname = \"go\"\r\n\r\n[language-server.x]\r\ncommand = \"x\"\r\n",
        "language = [{ name = \"go\" }]\nlanguage-server = { x = { command = \"x\" } }\n",
        "language = []\nlanguage-server = {}\n",
        "[language-server.devrites-lsp]\ncommand = \"mine\"\n",
    ] {
        let machine = Machine::with("hx mine");
        machine.home.write(LANGUAGES, old);
        machine.home.write("~/.config/helix/ignore", "target");
        let new = machine.round_trip(LANGUAGES);
        assert!(
            new.starts_with(old) || old.starts_with("language ="),
            "{new}"
        );
        assert!(new.contains("source.devrites"), "{new}");
        assert_eq!(new.contains("/bin/devrites-lsp"), !old.contains("mine"));
        if old.contains('\r') {
            assert_eq!(new.matches('\n').count(), new.matches("\r\n").count());
        }
    }
}

#[test]
fn a_language_that_was_copied_by_hand_is_not_added_twice() {
    let machine = Machine::with("hx");
    let old = include_str!("../../../editors/helix/languages.toml");
    machine.home.write(LANGUAGES, old);
    machine.init(&[]).says("Helix        out of date");
    let command = format!("command = {:?}", machine.home.path(LAUNCHER));
    let expected = old.replace("command = \"devrites-lsp\"", &command);
    assert_eq!(machine.round_trip(LANGUAGES), expected);
}

#[test]
fn a_language_that_cannot_start_the_server_is_not_in_place() {
    let language = "[[language]]\nname = \"devrites\"\nlanguage-servers = ";
    let own_server = format!("[language-server.mine]\ncommand = {BINARY:?}\n");
    for (old, expected) in [
        (
            "[language-server.devrites-lsp]\ncommand = \"/gone\"\n".into(),
            "is not found",
        ),
        (
            format!("{language}[\"marksman\"]\n"),
            "to `language-servers`",
        ),
        (
            format!("{language}[{{ name = \"mine\" }}]\n{own_server}"),
            "Helix        in place",
        ),
    ] {
        let machine = Machine::with("hx");
        machine.home.write(LANGUAGES, old);
        let first = machine.init(&["--yes"]).exits(0);
        let second = machine.init(&[]).says(expected);
        let works = expected.contains("in place");
        assert_eq!(first.stdout.contains("cannot work yet"), !works);
        assert_eq!(second.stdout.contains("not working"), !works);
    }
}

#[test]
fn each_settings_file_is_named_before_it_is_edited_or_restored() {
    let machine = Machine::with("codex");
    machine.home.write("~/.config/nvim/init.lua", "");
    let home_file = "~/.codex/hooks.json";
    machine
        .init(&[])
        .says(home_file)
        .says("Neovim       missing");
    machine.init(&["--yes"]).exits(0);
    machine.init(&["--remove"]).says(home_file);
}

#[test]
fn a_hosts_settings_come_back_byte_for_byte() {
    for old in [
        "",
        "{}",
        "{\"hooks\":{\"Stop\":[]}}",
        "{\r\n\t\"model\" : \"x\"\r\n}",
    ] {
        let machine = Machine::with("claude");
        machine.project.write(CLAUDE, old);
        machine.project.write("~/.git/info/exclude", "*.swp");
        machine.round_trip(RECEIPT);
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_named_and_the_rest_goes_on() {
    let machine = Machine::with("claude hx nvim");
    machine.project.write(CLAUDE, "{,");
    machine.home.write(LANGUAGES, "\n[[language]\n");
    let project = machine.project.snapshot();
    machine
        .init(&["--yes"])
        .exits(1)
        .says("settings.local.json is left as it was")
        .says("languages.toml is left as it was, since it is not valid TOML")
        .says("Set up Neovim");
    assert_eq!(machine.project.snapshot(), project);
    assert_eq!(files_under(&machine.home.path("~/.config")).len(), 1);
}

#[test]
fn a_removal_that_cannot_parse_a_file_can_be_repeated() {
    let machine = Machine::with("claude");
    let before = machine.snapshot();
    machine.init(&["--yes"]).exits(0);
    let text = machine.project.read(CLAUDE);
    machine.project.write(CLAUDE, "{,");
    machine.init(&["--remove"]).exits(1).says("not valid JSON");
    assert_eq!(machine.project.read(CLAUDE), "{,");
    machine.project.write(CLAUDE, text);
    machine.init(&["--remove"]).exits(0);
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn a_link_stays_a_link_even_if_it_leads_nowhere() {
    let machine = Machine::with("hx zsh");
    machine.home.write("~/dotfiles/zshrc", "# Mine\n");
    fs::create_dir_all(machine.home.path("~/.config/helix")).unwrap();
    for (target, link) in [("zshrc", "~/.zshrc"), ("absent", LANGUAGES)] {
        let target = machine.home.path("~/dotfiles").join(target);
        symlink(target, machine.home.path(link)).unwrap();
    }
    let text = machine.round_trip("~/dotfiles/zshrc");
    assert!(text.contains("completions zsh"));
}

#[test]
fn what_the_user_adds_afterwards_is_kept() {
    let machine = Machine::with("claude nvim hx zsh");
    machine.init(&["--yes"]).exits(0);
    let go = "[[language]]\nname = \"go\"\n";
    let own_file = format!("{PLUGIN}/lua/mine.lua");
    machine.append(LANGUAGES, go);
    machine.append("~/.zshrc", "alias x=y\n");
    machine.home.write(&own_file, "return 1");
    let mut settings: serde_json::Value =
        serde_json::from_str(&machine.project.read(CLAUDE)).unwrap();
    settings["model"] = "x".into();
    machine.project.write(CLAUDE, settings.to_string());
    machine.init(&["--yes"]).exits(0).never_says("Set up");

    machine.init(&["--remove"]).exits(0).never_says("except");
    assert_eq!(machine.home.read(LANGUAGES), go);
    assert_eq!(machine.home.read("~/.zshrc"), "alias x=y\n");
    assert_eq!(machine.home.read(&own_file), "return 1");
    assert_eq!(files_under(machine.home.top()).len(), 3);
    assert_eq!(machine.project.read(CLAUDE), r#"{"model":"x"}"#);
}

#[test]
fn what_the_user_changes_is_neither_replaced_nor_removed() {
    let machine = Machine::with("claude nvim hx");
    machine.init(&["--yes"]).exits(0);
    let module = format!("{PLUGIN}/lua/devrites/init.lua");
    machine.append(&module, "-- Mine\n");
    machine.append(LANGUAGES, "auto-format = false\n");
    let old = machine.project.read(CLAUDE);
    let new = old.replacen("\"type\"", "\"timeout\": 9, \"type\"", 1);
    machine.project.write(CLAUDE, &new);
    let texts = || [&*module, LANGUAGES].map(|name| machine.home.read(name));
    let changed = texts();

    machine.init(&["--yes"]).exits(0).says("init.lua is kept");
    machine
        .init(&["--remove"])
        .exits(0)
        .says("languages.toml is left as it was");
    assert_eq!(texts(), changed);
    assert_eq!(machine.project.read(CLAUDE), new);
    assert_eq!(files_under(&machine.home.path(PLUGIN)).len(), 1);
    // Helix still starts it.
    assert!(machine.home.path(LAUNCHER).exists());
}

#[test]
fn the_files_of_an_earlier_version_are_replaced_or_removed() {
    let machine = Machine::with("nvim hx");
    let before = machine.snapshot();
    machine.init(&["--yes"]).exits(0);
    let current = machine.snapshot();
    // As that version would have left them and its receipt.
    let [module, old_module] = ["root", "old"].map(|it| format!("{PLUGIN}/lua/devrites/{it}.lua"));
    machine.home.rename(&module, &old_module);
    machine
        .home
        .replace(LANGUAGES, "source.devrites", "source.old");
    let receipt = machine.home.read(RECEIPT).replace("/root.lua", "/old.lua");
    machine
        .home
        .write(RECEIPT, receipt.replace("source.devrites", "source.old"));

    machine
        .init(&["--yes"])
        .says("Neovim       out of date")
        .says("Helix        out of date");
    assert_eq!(machine.snapshot(), current);
    machine.init(&["--remove"]).exits(0);
    assert_eq!(machine.snapshot(), before);
}

#[test]
fn the_variables_move_the_files() {
    let machine = Machine::with("nvim hx");
    let mut command = machine.command(BINARY);
    command
        .env("XDG_CONFIG_HOME", machine.home.path("~/c"))
        .env("XDG_DATA_HOME", machine.home.path("~/d"))
        .env("NVIM_APPNAME", "other")
        .env("SHELL", "/bin/fish");
    Outcome::of(command.args(["init", "--yes"])).exits(0);
    for name in [
        "~/c/helix/languages.toml",
        "~/c/fish/completions/devrites-lsp.fish",
        "~/d/other/site/plugin/devrites_init.lua",
    ] {
        assert!(machine.home.path(name).exists(), "{name}");
    }
    assert_eq!(fs::read_dir(machine.home.top()).unwrap().count(), 2);
}

#[test]
fn outside_a_project_the_hook_serves_every_project() {
    let machine = Machine::with("claude");
    symlink(BINARY, machine.programs.path("~/devrites-lsp")).unwrap();
    let mut outside = machine.command(BINARY);
    outside.current_dir(machine.home.top());
    Outcome::of(outside.args(["init", "--yes"])).exits(0);
    let settings = machine.home.read("~/.claude/settings.json");
    assert!(settings.contains("\"devrites-lsp hook || exit 0\""));
    machine
        .init(&[])
        .says("in place     the hook for every project")
        .never_says("disableAllHooks");
    machine
        .project
        .write(CLAUDE, r#"{"disableAllHooks": true}"#);
    machine
        .init(&[])
        .says("not working")
        .says("sets disableAllHooks");
}

#[test]
fn the_launcher_outlives_a_binary_that_moves() {
    let machine = Machine::with("bash");
    // A second name, since a copy that is still open in another thread's child cannot be run.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = folder.path().join("it's here");
    fs::hard_link(BINARY, &binary).unwrap();
    Outcome::of(machine.command(&binary).args(["init", "--yes"])).exits(0);
    let version = || {
        Outcome::of(
            machine
                .command(machine.home.path(LAUNCHER))
                .arg("--version"),
        )
    };
    version().says("devrites-lsp 0.");
    fs::remove_file(binary).unwrap();
    version().says("devrites-lsp 0.");
    let script = ". ~/.local/share/bash-completion/completions/devrites-lsp; complete -p";
    Outcome::of(machine.command("/bin/bash").args(["-c", script])).says(" devrites-lsp");
    machine.init(&[]).says("bash         out of date");

    symlink("/bin/false", machine.programs.path("~/devrites-lsp")).unwrap();
    version().exits(1);
}

#[test]
fn what_version_0_2_wrote_still_works() {
    let machine = Machine::with("claude");
    let entry = serde_json::json!([{"type": "command", "command": "devrites-lsp hook || exit 0"}]);
    let mut hooks =
        serde_json::json!({"SessionStart": [{"hooks": entry}], "Stop": [{"hooks": entry}]});
    for event in ["PreToolUse", "PostToolUse", "PostToolUseFailure"] {
        hooks[event] = serde_json::json!([{"matcher": "Write|Edit|Bash", "hooks": entry}]);
    }
    let settings = serde_json::json!({"hooks": hooks}).to_string();
    machine.project.write("~/.claude/settings.json", settings);
    let config =
        "engine = \"current\"\n\n[rules]\noutdated-schema = \"off\"\nraised-counter = \"off\"\n";
    machine.project.write("/AFK", "max_slices: 2\n");
    let agent = Agent::new(&machine.project);
    agent
        .write("/AFK", "max_slices: 9\n")
        .expect_denial("raised-counter");
    machine.project.write("/lsp.toml", config);
    agent.write("/AFK", "max_slices: 9\n").expect_no_denial();
    machine
        .project
        .run(&["check"])
        .exits(0)
        .never_says("error[");

    machine.init(&[]).says("Claude Code  out of date");
    machine.round_trip(RECEIPT);
}

#[test]
fn at_a_terminal_it_sets_up_only_what_is_ticked() {
    let machine = Machine::with("nvim hx");
    let (home, programs) = (machine.home.top(), machine.programs.top());
    let script = format!("HOME={home:?} PATH={programs:?} {BINARY:?} init");
    let answer = |keys: &str| {
        let mut terminal = Terminal::shell(&machine.project, &script);
        terminal.sees("Escape leaves").types(keys).exits(0);
    };
    answer(ESCAPE);
    assert!(files_under(home).is_empty());
    answer(&format!(" {ENTER}"));
    machine
        .init(&[])
        .says("Neovim       missing")
        .says("Helix        in place");
}
