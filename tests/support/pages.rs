//! The examples on each rule's page, as `explain` prints it.
//!
//! An example is a list of files, each a caption and mostly a fenced text. The bad example changes
//! the base project, and the good one changes the bad one.

use super::Project;

/// The rules about an editor's buffer, which `--check` never reports.
pub const EDITOR_ONLY: [&str; 2] = ["edited-history", "stale-buffer"];

/// The rules about an agent's change, which only the hook reports.
pub const HOOK_ONLY: [&str; 3] = ["removed-question", "forged-answer", "raised-counter"];

/// The code, class and summary of each rule.
pub fn rules() -> Vec<[String; 3]> {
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
pub struct Step {
    /// As fixtures name it.
    pub name: String,
    /// What the caption says after the name.
    pub remark: String,
    pub text: String,
}

pub fn examples(code: &str) -> [Vec<Step>; 2] {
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
