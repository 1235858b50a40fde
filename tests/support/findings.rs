//! What `--check` finds, against what a fixture's carets expect.

use serde::Deserialize;

use super::Project;

/// A finding of the JSON report.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub path: String,
    pub start: Point,
    pub code: String,
    pub end: Point,
    pub severity: String,
    pub message: String,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

type Save = fn(&str) -> String;

/// Ways in which editors save a file, none of which may change a finding.
const FORMS: [(&str, Save); 4] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("a BOM", |text| format!("\u{feff}{text}")),
    ("no last newline", |text| text.trim_end_matches('\n').into()),
    ("trailing blanks", |text| text.replace('\n', " \t\n")),
];

/// Asserts that `--check` finds in `fixture` what its carets say and nothing else, and that it
/// finds the same however the files that are read as meant were saved.
#[track_caller]
pub fn check(fixture: &str) {
    check_with(&[], fixture);
}

#[track_caller]
pub fn check_with(arguments: &[&str], fixture: &str) {
    let project = Project::new(fixture);
    project.assert_marked(arguments, "as written");
    let is_read_as_meant = |path: &str| {
        ["/state.md", "/questions.md", "/AFK", "/ACTIVE", ".batch"]
            .iter()
            .any(|end| path.ends_with(end))
    };
    for (form, save) in FORMS {
        for (path, text) in project
            .fixture
            .files
            .iter()
            .filter(|(path, _)| is_read_as_meant(path))
        {
            // The engine takes a BOM in ACTIVE for part of the slug, so there it is a finding of
            // its own.
            let saved = save(&text.contents());
            let saved = if path.ends_with("/ACTIVE") {
                saved.trim_start_matches('\u{feff}')
            } else {
                &saved
            };
            project.write(&format!("~/{path}"), saved);
        }
        project.assert_marked(arguments, form);
    }
}

impl Project {
    /// What `--check` reports with these further arguments. Its exit status must agree.
    #[track_caller]
    pub fn findings(&self, arguments: &[&str]) -> Vec<Finding> {
        let outcome = self.run(&[&["--check", "--format", "json"], arguments].concat());
        let findings = Vec::<Finding>::deserialize(&outcome.json()["findings"]).unwrap();
        outcome.exits(
            findings
                .iter()
                .any(|finding| finding.severity == "error")
                .into(),
        );
        findings
    }

    /// The codes of the errors and warnings, in the report's order.
    #[track_caller]
    pub fn faults(&self, arguments: &[&str]) -> Vec<String> {
        let is_fault = |finding: &Finding| matches!(&*finding.severity, "error" | "warning");
        self.findings(arguments)
            .into_iter()
            .filter(is_fault)
            .map(|finding| finding.code)
            .collect()
    }

    #[track_caller]
    fn assert_marked(&self, arguments: &[&str], form: &str) {
        let [found, expected] =
            [self.findings(arguments), self.fixture.expected()].map(|mut findings| {
                findings.retain(|finding| !self.fixture.ignored.contains(&finding.code));
                findings.sort();
                findings
            });
        let agree = found.len() == expected.len()
            && found
                .iter()
                .zip(&expected)
                .all(|(one, mark)| one.fits(mark));
        assert!(
            agree,
            "\nEXPECTED\n{}\nFOUND ({form})\n{}",
            self.draw(&expected),
            self.draw(&found)
        );
    }

    fn draw(&self, findings: &[Finding]) -> String {
        let draw_one = |finding: &Finding| {
            let Finding {
                path,
                start,
                code,
                severity,
                message,
                ..
            } = finding;
            let text = self
                .fixture
                .files
                .get(path)
                .map(|text| text.contents())
                .unwrap_or_default();
            let line = text.lines().nth(start.line - 1).unwrap_or_default();
            let carets = " ".repeat(start.column - 1) + &"^".repeat(finding.width());
            format!(
                "{path}:{}\n{line}\n{carets} {severity} {code}: {message}\n",
                start.line
            )
        };
        findings.iter().map(draw_one).collect()
    }
}

impl Finding {
    /// Reads `   ^^^ severity code: part of the message`.
    pub fn marked(path: &str, line: usize, mark: &str) -> Self {
        let (head, message) = mark.split_once(": ").unwrap_or((mark, ""));
        let [carets, severity, code] = head.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("not `^^^ severity code`: {mark}")
        };
        let column = mark.find('^').unwrap() + 1;
        let (start, end) = (
            Point { line, column },
            Point {
                line,
                column: column + carets.len(),
            },
        );
        Self {
            path: path.into(),
            start,
            end,
            code: code.into(),
            severity: severity.into(),
            message: message.into(),
        }
    }

    /// One caret also stands for a range that is empty or goes on to another line.
    fn width(&self) -> usize {
        if self.end.line == self.start.line {
            (self.end.column - self.start.column).max(1)
        } else {
            1
        }
    }

    fn fits(&self, mark: &Self) -> bool {
        (&self.path, self.start, self.width()) == (&mark.path, mark.start, mark.width())
            && (&self.code, &self.severity) == (&mark.code, &mark.severity)
            && self.message.contains(&mark.message)
    }
}
