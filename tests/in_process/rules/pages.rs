//! Each rule's page: its examples are run, and `docs/rules.md` lists it.

use std::fs;

use devrites_lsp::in_process::advice_to_agent;

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::pages::{EDITOR_ONLY, HOOK_ONLY, Step, examples, rules};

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
fn each_bad_example_is_drawn_and_fixed_as_in_its_snapshot() {
    for [code, ..] in rules() {
        // On Windows that example has a folder in the place of its link, and so another message.
        let differs_here = cfg!(windows) && code == "unreadable-file";
        if differs_here || EDITOR_ONLY.contains(&&*code) || HOOK_ONLY.contains(&&*code) {
            continue;
        }
        let project = Project::new("");
        let [bad, _] = examples(&code);
        for step in &bad {
            on_disk(&project, step);
        }
        // An example replaces whole files, so other rules fire too. Theirs are left out.
        let mut text = String::new();
        for drawing in project.run(&["check"]).stdout.split("\n\n") {
            if drawing.contains(&format!("[{code}]: ")) {
                text += &format!("{drawing}\n\n");
            }
        }
        text += &project.run(&["check", "--diff"]).stdout;
        assert_snapshot(&format!("rules/{code}"), &format!("{}\n", text.trim_end()));
    }
}

/// Read a change to this snapshot as an agent would: what happens if it obeys to the letter?
#[test]
fn each_rule_has_advice_that_an_agent_can_follow() {
    let mut text = String::new();
    for [code, class, _] in rules() {
        let is_told = !matches!(&*class, "information" | "hint")
            && !matches!(&*code, "open-question" | "unapplied-answer");
        let is_about_a_change = EDITOR_ONLY.contains(&&*code) || HOOK_ONLY.contains(&&*code);
        if !is_told || is_about_a_change {
            continue;
        }
        let project = Project::new("");
        let [bad, _] = examples(&code);
        for step in &bad {
            on_disk(&project, step);
        }
        let mut told = Vec::new();
        for folder in fs::read_dir(project.path("/work")).unwrap() {
            told.extend(advice_to_agent(&folder.unwrap().path()));
        }
        for line in &told {
            for persons_means in [
                "devrites-lsp resolve",
                "your editor",
                "--human",
                "answer the",
            ] {
                assert!(!line.contains(persons_means), "{line}");
            }
        }
        let own = told
            .iter()
            .find(|line| line.starts_with(&format!("{code}: ")));
        text += &format!("{}\n", own.expect(&code));
    }
    // On Windows one example has a folder in the place of its link, and so another message.
    if !cfg!(windows) {
        assert_snapshot("advice-to-an-agent", &text);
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
