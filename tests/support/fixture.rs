//! A project written as one string: the changes to `tests/fixtures/base.txt`, and the findings to
//! expect.
//!
//! ```text
//! //- use table-pause                 apply tests/fixtures/table-pause.txt
//! //- ignore stale-readiness          these rules are not under test
//! //- tasks.md remove
//! //- plan.md link brief.md
//! //- /AFK                            a whole file
//! max_slices: -2
//!             ^^ error invalid-afk-config: a part of the message, if it matters
//! //- state.md edit                   hunks of whole lines, with `...` between them
//!   | schema | 4 |
//! - | phase | build |
//! + | phase | prove |
//! ...
//! + A hunk that only adds goes at the end.
//! ```
//!
//! A name is relative to the workspace `seed-swap`; `/` starts at `.devrites`, and `~/` at the
//! project. Carets belong to the line above them, and go when that line is removed or repeated as
//! context.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::Finding;

/// The files of a project, by their paths from its top.
#[derive(Clone, Default)]
pub struct Fixture {
    pub files: BTreeMap<String, Text>,
    pub links: BTreeMap<String, String>,
    pub ignored: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Text(Vec<Line>);

#[derive(Clone)]
struct Line {
    text: String,
    /// The caret lines under it.
    marks: Vec<String>,
}

/// The path from the project's top of a file as fixtures name it.
pub fn locate(name: &str) -> String {
    match (name.strip_prefix("~/"), name.strip_prefix('/')) {
        (Some(in_project), _) => in_project.into(),
        (_, Some(in_root)) => format!(".devrites/{in_root}"),
        _ => format!(".devrites/work/seed-swap/{name}"),
    }
}

impl Fixture {
    pub fn parse(changes: &str) -> Self {
        let mut fixture = Self::default();
        fixture.apply("//- use base");
        fixture.apply(changes);
        fixture
    }

    pub fn apply(&mut self, changes: &str) {
        let changes = format!("\n{}", unindent(changes));
        let mut parts = changes.split("\n//- ");
        assert_eq!(
            parts.next().map(str::trim),
            Some(""),
            "a fixture starts with `//- `"
        );
        for part in parts {
            let mut lines = part.split('\n');
            let header: Vec<_> = lines.next().unwrap().split_whitespace().collect();
            self.apply_part(&header, &lines.collect::<Vec<_>>());
        }
    }

    fn apply_part(&mut self, header: &[&str], body: &[&str]) {
        match *header {
            ["use", name] => {
                let path = Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join(format!("tests/fixtures/{name}.txt"));
                self.apply(&fs::read_to_string(path).expect(name));
            }
            ["ignore", ref codes @ ..] => {
                self.ignored.extend(codes.iter().map(ToString::to_string))
            }
            [name] => drop(
                self.files
                    .insert(locate(name), Text::parse(body.iter().copied())),
            ),
            [name, "remove"] => drop(self.files.remove(&locate(name)).expect(name)),
            [name, "link", target] => {
                self.files.remove(&locate(name));
                self.links.insert(locate(name), target.into());
            }
            [name, "edit"] => {
                let text = self.files.get_mut(&locate(name)).expect(name);
                body.split(|line| *line == "...")
                    .for_each(|hunk| text.edit(hunk));
            }
            _ => panic!("unknown fixture header {header:?}"),
        }
    }

    /// The findings that the carets stand for.
    pub fn expected(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (path, text) in &self.files {
            for (line, number) in text.0.iter().zip(1..) {
                findings.extend(
                    line.marks
                        .iter()
                        .map(|mark| Finding::marked(path, number, mark)),
                );
            }
        }
        findings
    }
}

impl Text {
    fn parse<'a>(source: impl Iterator<Item = &'a str>) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for text in source {
            match lines.last_mut() {
                Some(above) if is_mark(text) => above.marks.push(text.into()),
                _ => lines.push(Line {
                    text: text.into(),
                    marks: Vec::new(),
                }),
            }
        }
        Self(lines)
    }

    fn edit(&mut self, hunk: &[&str]) {
        let side = |other| {
            let lines = hunk.iter().filter(|line| !line.starts_with(other));
            Self::parse(lines.map(|line| line.get(2..).unwrap_or_default())).0
        };
        let (mut old, new) = (side('+'), side('-'));
        old.retain(|line| !is_mark(&line.text));
        if old.is_empty() {
            return self.0.extend(new);
        }
        let is_old = |lines: &[Line]| {
            lines
                .iter()
                .zip(&old)
                .all(|(one, other)| one.text == other.text)
        };
        let starts: Vec<_> = self
            .0
            .windows(old.len())
            .zip(0..)
            .filter(|(lines, _)| is_old(lines))
            .collect();
        let [(_, start)] = starts[..] else {
            panic!("{} places match:\n{}", starts.len(), hunk.join("\n"))
        };
        self.0.splice(start..start + old.len(), new);
    }

    /// What is written to disk.
    pub fn contents(&self) -> String {
        self.0
            .iter()
            .map(|line| format!("{}\n", line.text))
            .collect()
    }
}

fn is_mark(line: &str) -> bool {
    line.trim_start().starts_with('^')
}

/// Takes off the first line's indentation, and the line breaks that only set the string apart from
/// the code.
fn unindent(text: &str) -> String {
    let text = text.trim_start_matches('\n').trim_end_matches(' ');
    let margin = &text[..text.len() - text.trim_start_matches(' ').len()];
    let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
    lines
        .map(|line| line.strip_prefix(margin).unwrap_or(line))
        .collect::<Vec<_>>()
        .join("\n")
}
