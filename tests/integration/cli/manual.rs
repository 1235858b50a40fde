//! The commands and outputs that the manual shows, taken from its text and run on the examples.

use std::path::{Path, PathBuf};

use super::terminal::{CONFIRM, CTRL_C, ENTER, ESCAPE, Terminal};
use crate::support::{Project, files_under};

/// The first words of the commands that build, pack or install. CI's other stages run those.
const OTHER_TOOLS: [&str; 9] = [
    "cargo",
    "npm",
    "pip",
    "tar",
    "bench/",
    "tests/",
    "packaging/",
    ".ci/",
    "DEVRITES_LSP=",
];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read_page(page: impl AsRef<Path>) -> String {
    std::fs::read_to_string(repository().join(page)).unwrap()
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repository().join(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|it| it == "md"));
    paths
}

/// The language and the text of each block of code in `page`.
fn blocks(page: impl AsRef<Path>) -> Vec<(String, String)> {
    let text = read_page(page);
    let mut blocks = Vec::new();
    for block in text.split("\n```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        blocks.push((language.to_owned(), code.to_owned()));
    }
    blocks
}

/// The first block in `page` that has `words`.
#[track_caller]
fn block_with(page: &str, words: &str) -> String {
    let mut codes = blocks(page).into_iter().map(|(_, code)| code);
    codes.find(|code| code.contains(words)).expect(words)
}

fn fresh_clone() -> Project {
    let project = Project::empty();
    for (path, text) in files_under(&repository().join("examples")) {
        project.write(&format!("~/examples/{path}"), text);
    }
    project.write("~/.gitignore", read_page(".gitignore"));
    let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm start";
    Terminal::shell(&project, script).exits(0);
    project
}

/// Runs `script` in bash at 80 columns, in `folder`. The top of the project is also its home.
fn start(project: &Project, folder: &str, script: &str) -> Terminal {
    let start = format!("stty cols 80; export HOME=$PWD TZ=UTC PATH=$PWD/bin:$PATH; cd {folder}");
    let script = shlex::try_quote(script).unwrap();
    Terminal::shell(project, &format!("{start}; bash -ec {script}"))
}

/// Runs the command of a `console` block, and expects the rest of the block and nothing else.
#[track_caller]
fn compare(project: &Project, folder: &str, block: &str) {
    let (command, output) = block.split_once('\n').unwrap();
    let mut terminal = start(project, folder, command.strip_prefix("$ ").unwrap());
    terminal.exits(0);
    assert_eq!(terminal.screen(), format!("{output}\n[exit 0]"));
}

/// What the guide tells its reader to press.
fn press_keys(command: &str, terminal: &mut Terminal, first_screen: &str) {
    if command == "devrites-lsp resolve" {
        terminal.sees("> Who gets").types(ENTER);
        terminal.sees("> 1. (recommended)").types(ENTER);
        terminal.sees(CONFIRM).types(ENTER);
        terminal.sees("> Should the shelf").types(ESCAPE);
    } else if command == "devrites-lsp review" {
        terminal.sees(first_screen);
        for number in 1..=20 {
            terminal.sees(&format!("{number} of 20")).types("a");
        }
        terminal.sees("That was the last one").types("q");
    }
}

#[test]
fn the_guide_can_be_followed_twice() {
    const FOLDER: &str = "examples/morning";
    let project = fresh_clone();
    let before = files_under(&project.path("~/examples"));
    let first_screen = block_with("docs/guide.md", "1 of 20");
    assert!(block_with("docs/guide.md", "cargo install").ends_with(&format!("\ncd {FOLDER}")));
    for _ in 0..2 {
        project.date_to("2026-03-05T09:15:00Z");
        let mut last_screen = String::new();
        for (language, code) in &blocks("docs/guide.md")[1..] {
            match language.as_str() {
                "console" => compare(&project, FOLDER, code),
                "sh" => {
                    let mut terminal = start(&project, FOLDER, code);
                    press_keys(code, &mut terminal, &first_screen);
                    terminal.exits(0);
                    last_screen = terminal.screen();
                }
                _ => assert!(
                    *code == first_screen || last_screen.contains(code),
                    "{code}"
                ),
            }
        }
        assert_eq!(files_under(&project.path("~/examples")), before);
    }
}

#[test]
fn the_first_command_of_the_readme_shows_the_inbox() {
    let block = block_with("README.md", "cargo run --");
    let command = block.lines().next().unwrap();
    let command = command.replace("cargo run --", "devrites-lsp");
    start(&fresh_clone(), ".", &command)
        .sees("1 waiting")
        .exits(0);
}

#[test]
fn each_command_of_the_reference_works_on_the_example_morning() {
    let mut pages = pages_in("docs");
    pages.retain(|page| !page.ends_with("guide.md") && !page.ends_with("watching.md"));
    let batch = block_with("docs/resolving.md", "# Comments");
    let morning = || {
        let project = Project::example("morning");
        project.write("~/answer.txt", "Whoever asks first.\n\nOr draw lots.\n");
        project.write("~/answers.batch", &batch);
        project
    };
    let mut count = 0;
    for (language, code) in pages.iter().flat_map(blocks) {
        if language == "console" {
            compare(&morning(), ".", &code);
        }
        for line in code.lines().filter(|_| language == "sh") {
            if OTHER_TOOLS.iter().any(|it| line.starts_with(it)) {
                continue;
            }
            // With no terminal to ask on, `init` only reports.
            start(&morning(), ".", &format!("{{ {line}\n}} </dev/null")).exits(0);
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}

#[test]
fn the_recipes_for_notifications_work() {
    let project = Project::empty();
    for (path, text) in files_under(&repository().join("examples/morning")) {
        project.write(&format!("~/src/garden/{path}"), text);
    }
    project.date_to("2026-03-05T09:15:00Z");
    let recipe = |words| block_with("docs/watching.md", words);
    let counts = "1 waiting, 1 stopped, 1 idle";

    let prompt = recipe("PS1") + "\neval \"echo \\\"$PS1\\\"\"";
    start(&project, "src/garden", &prompt).sees(counts).exits(0);
    let settings: serde_json::Value = serde_json::from_str(&recipe("statusLine")).unwrap();
    let status_line = settings["statusLine"]["command"].as_str().unwrap();
    start(&project, ".", status_line).sees(counts).exits(0);

    project.write("~/bin/notify-send", "#!/bin/sh\necho \"notice: $2: $3\"\n");
    let script = format!("chmod +x ~/bin/notify-send\n{}", recipe("notify-send"));
    let mut watcher = start(&project, ".", &script);
    watcher.sees(counts);
    let state = "~/src/garden/.devrites/work/plant-sale/state.md";
    project.replace(state, "| running |", "| blocked |");
    watcher.sees("notice: garden: plant-sale is stopped");
    watcher.types(CTRL_C).sees("[exit ");

    start(&project, "src/garden", &recipe(" wait "))
        .sees("An agent needs you")
        .exits(0);
}

#[test]
fn the_examples_can_be_followed_twice() {
    const QUESTIONS: &str = "~/examples/paused/.devrites/work/seed-swap/questions.md";
    let project = fresh_clone();
    let before = files_under(&project.path("~/examples"));
    let run = |words| start(&project, ".", &block_with("examples/README.md", words));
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

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase();
    anchor.retain(|c| c.is_alphanumeric() || c == ' ' || c == '-');
    anchor.replace(' ', "-")
}

#[test]
fn each_link_leads_somewhere() {
    let folders = [".", "docs", "examples", "fuzz"];
    let editors = ["editors/vscode", "editors/neovim", "editors/helix"];
    let mut broken = Vec::new();
    for page in folders.into_iter().chain(editors).flat_map(pages_in) {
        for rest in read_page(&page).split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.parent().unwrap().join(file),
            };
            let is_wanted = |line: &str| line.starts_with('#') && anchor(line) == wanted;
            if !target.exists() || !(wanted.is_empty() || read_page(target).lines().any(is_wanted))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
