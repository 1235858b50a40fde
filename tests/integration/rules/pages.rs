//! Each rule's page, as `explain` prints it: its examples are run, and `docs/rules.md` lists it.
//!
//! An example is a list of files, each a caption and mostly a fenced text. The bad example changes
//! the base project, and the good one changes the bad one.

use std::fs;

use crate::hook::Agent;
use crate::support::Project;
use crate::support::client::{Client, PLAIN};

/// The rules about an editor's buffer, which `--check` never reports.
const EDITOR_ONLY: [&str; 2] = ["edited-history", "stale-buffer"];

/// The rules about an agent's change, which only the hook reports.
const HOOK_ONLY: [&str; 3] = ["removed-question", "forged-answer", "raised-counter"];

/// The code, class and summary of each rule.
fn rules() -> Vec<[String; 3]> {
    let columns = |line: &str| {
        let (code, rest) = line.split_once(' ').unwrap();
        let (class, summary) = rest.trim_start().split_once(' ').unwrap();
        [code, class, summary.trim_start()].map(String::from)
    };
    Project::empty()
        .run(&["explain"])
        .exits(0)
        .stdout
        .lines()
        .map(columns)
        .collect()
}

/// One file of an example.
struct Step {
    /// As fixtures name it.
    name: String,
    /// What the caption says after the name.
    remark: String,
    text: String,
}

fn examples(code: &str) -> [Vec<Step>; 2] {
    let page = Project::empty().run(&["explain", code]).exits(0).stdout;
    assert!(page.starts_with(&format!("# {code}\n\n")));
    let (bad, good) = page
        .split_once("\n## Bad\n")
        .and_then(|(_, rest)| rest.split_once("\n## Good\n"))
        .expect(code);
    [bad, good].map(steps)
}

fn steps(example: &str) -> Vec<Step> {
    let (mut steps, mut lines) = (Vec::<Step>::new(), example.lines());
    while let Some(line) = lines.find(|line| !line.is_empty()) {
        if line.starts_with("```") {
            let text = lines
                .by_ref()
                .take_while(|line| *line != "```")
                .map(|line| format!("{line}\n"));
            steps.last_mut().unwrap().text = text.collect();
        } else {
            let (name, remark) = line
                .strip_prefix('`')
                .and_then(|rest| rest.split_once('`'))
                .expect(line);
            let name = if name.contains('/') {
                format!("~/{name}")
            } else {
                name.into()
            };
            steps.push(Step {
                name,
                remark: remark.trim_matches([',', ' ', ':', '.']).into(),
                text: String::new(),
            });
        }
    }
    steps
}

fn on_disk(project: &Project, Step { name, remark, text }: &Step) {
    fs::remove_file(project.path(name)).ok();
    fs::remove_dir(project.path(name)).ok();
    match remark.split(' ').collect::<Vec<_>>()[..] {
        [""] => project.write(name, text),
        ["is", "absent"] => {}
        #[cfg(unix)]
        ["is", "a", "link", "to", target] => {
            std::os::unix::fs::symlink(target.trim_matches('`'), project.path(name)).unwrap()
        }
        // Making a link takes a privilege there. A folder is as unreadable.
        #[cfg(windows)]
        ["is", "a", "link", "to", _] => fs::create_dir(project.path(name)).unwrap(),
        ["with", "its", "last", "line", count, "times"] => {
            let last = text.split_inclusive('\n').next_back().unwrap();
            project.write(
                name,
                text.clone() + &last.repeat(count.parse::<usize>().unwrap() - 1),
            );
        }
        _ => panic!("unknown caption: {remark}"),
    }
}

fn in_editor(client: &mut Client, Step { name, remark, text }: &Step) {
    match &**remark {
        "as opened" => {
            client.project.write(name, text);
            client.open(name);
        }
        "as edited and not yet saved" => client.edit(name, 0..client.text(name).len(), text),
        "as the agent then writes it" => client.project.write(name, text),
        "as reloaded" => {
            client.reload(name);
            assert_eq!(client.text(name), *text);
        }
        _ => panic!("unknown caption: {remark}"),
    }
}

#[test]
fn each_bad_example_breaks_its_rule_and_each_good_one_mends_it() {
    for [code, ..] in rules()
        .into_iter()
        .filter(|[code, ..]| !EDITOR_ONLY.contains(&&**code) && !HOOK_ONLY.contains(&&**code))
    {
        let project = Project::new("");
        let [bad, good] = examples(&code).map(|steps| {
            steps.iter().for_each(|step| on_disk(&project, step));
            project.findings(&[])
        });
        assert!(
            bad.iter().any(|found| found.code == code),
            "{code} misses its bad example: {bad:#?}"
        );
        for found in good {
            let is_new = bad.iter().all(|earlier| earlier.code != found.code);
            assert!(
                found.code != code && !(is_new && found.severity == "error"),
                "{code}'s good example: {found:#?}"
            );
        }
    }
}

#[test]
fn the_examples_of_editor_only_rules_hold_in_an_editor() {
    for code in EDITOR_ONLY {
        let (project, [bad, good]) = (Project::new(""), examples(code));
        let (mut client, name) = (project.client(PLAIN), &bad[0].name);
        bad.iter().for_each(|step| in_editor(&mut client, step));
        client.shows(name, code);
        good.iter().for_each(|step| in_editor(&mut client, step));
        assert!(!client.codes(name).contains(&code.into()), "{code}");
    }
}

#[test]
fn the_examples_of_guards_hold_in_the_hook() {
    for code in HOOK_ONLY {
        let (project, [bad, good]) = (Project::new(""), examples(code));
        let (agent, name) = (Agent::new(&project), &bad[0].name);
        project.write(name, &bad[0].text);
        agent.write(name, &bad[1].text).expect_denial(code);
        agent.write(name, &good[0].text).expect_no_denial();
    }
}

#[test]
fn the_manual_lists_every_rule() {
    let row = |[code, class, summary]: [String; 3]| {
        format!("| [`{code}`](../server/src/rules/pages/{code}.md) | {class} | {summary} |")
    };
    let listed = include_str!("../../../docs/rules.md")
        .lines()
        .filter(|line| line.starts_with("| [`"));
    assert_eq!(
        Vec::from_iter(listed),
        Vec::from_iter(rules().into_iter().map(row))
    );
}
