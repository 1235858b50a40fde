//! Work that changes only workflow files, and so has behaviours in the place of slices.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use crate::markdown::{Border, Line, Scan, Table, TableOptions, TableRow, strip_backticks};
use crate::model::ParseProblem;
use crate::model::ids::{Family, Id};
use crate::text::{excerpt, is_digits};

const HEADING: &str = "## Workflow Artifact admission";
const CONTRACT: &str = "DevRites contract: devrites.workflow-artifact-admission.v1";
const HELP: &str = "run /rite-vet, which writes this section";
/// The index of the `Behavior ref` column in the table of targets.
const BEHAVIOR_COLUMN: usize = 3;

/// The rows of the first table, in their order.
const FIELDS: [&str; 15] = [
    "active_slug",
    "readiness_binding_command",
    "return_phase",
    "return_next_action",
    "target_order",
    "target_count_limit",
    "per_target_bytes_limit",
    "aggregate_bytes_limit",
    "transaction_file_limit",
    "diagnostic_bytes_limit",
    "journal_line_limit",
    "attempt_epoch_limit",
    "proof_command_timeout_seconds",
    "proof_aggregate_timeout_seconds",
    "proof_terminate_grace_seconds",
];

#[derive(Debug)]
pub struct Admission<'a> {
    /// The header of the table of targets. Of that table, only the behaviours are read.
    pub targets_header: &'a str,
    pub behaviors: HashSet<&'a str>,
}

type Parse<'a, T> = Result<T, Box<ParseProblem<'a>>>;

impl<'a> Admission<'a> {
    /// The admission in the test plan of `slug`, or its first problem.
    pub fn read(scan: &Scan<'a>, slug: &str) -> Parse<'a, Self> {
        let lines: Vec<Line> = scan
            .lines()
            .filter(|line| !line.fenced && !line.is_blank())
            .collect();
        check_headings(&lines)?;
        let Some(start) = lines.iter().position(|line| line.text.trim() == HEADING) else {
            let message = format!("workflow-only work needs a section `{HEADING}`");
            return Err(ParseProblem::in_file(scan.text(), message, HELP).into());
        };
        // What is missing at the end of the file is reported on its last line.
        let line_at = |number: usize| lines[number.min(lines.len() - 1)].text.trim();
        // Without the blank lines, the section's two tables are one.
        let options = TableOptions {
            border: Border::Both,
            ..TableOptions::ADJOINING
        };
        let table = Table::starting_at(&lines, start + 2, options);
        let mut reader = SectionReader {
            last: line_at(start + 1),
            after_table: line_at(start + 2 + table.rows.len()),
            rows: table.rows.into_iter(),
        };
        if bare(reader.last) != CONTRACT {
            return Err(reader.expected(&format!("the line `{CONTRACT}`")));
        }
        let fields = reader.read_fields()?;
        fields.check_texts(slug)?;
        let max_targets = fields.check_limits()?;
        reader.read_targets(max_targets)
    }
}

fn check_headings<'a>(lines: &[Line<'a>]) -> Parse<'a, ()> {
    let mut seen = HashSet::new();
    let trimmed = lines.iter().map(|line| line.text.trim());
    for line in trimmed.filter(|line| line.starts_with("## ")) {
        if let Some(first) = seen.replace(line) {
            let message = "the test plan of workflow-only work may not repeat a heading";
            let problem = ParseProblem::new(line, message, "join the two sections");
            return Err(problem.related(first, "first here").into());
        }
    }
    Ok(())
}

struct SectionReader<'a> {
    /// The line that was read last, on which a problem goes.
    last: &'a str,
    rows: std::vec::IntoIter<TableRow<'a>>,
    after_table: &'a str,
}

impl<'a> SectionReader<'a> {
    /// The trimmed cells of the next row that is no row of dashes. Empty if another line follows.
    fn next_cells(&mut self) -> Vec<&'a str> {
        let Some(TableRow { row, .. }) = self.rows.find(|it| !it.is_delimiter) else {
            self.last = self.after_table;
            return Vec::new();
        };
        self.last = row.text;
        row.cells().map(str::trim).collect()
    }

    fn expected(&self, what: &str) -> Box<ParseProblem<'a>> {
        let message = format!("the admission needs {what} here");
        ParseProblem::new(self.last, message, HELP).into()
    }

    fn read_fields(&mut self) -> Parse<'a, Fields<'a>> {
        if self.next_cells() != ["Field", "Value"] {
            return Err(self.expected("the table `| Field | Value |`"));
        }
        let mut values = HashMap::new();
        for name in FIELDS {
            match self.next_cells()[..] {
                [key, value] if bare(key) == name => values.insert(name, filled_value(value)?),
                _ => return Err(self.expected(&format!("the row of `{name}`"))),
            };
        }
        Ok(Fields(values))
    }

    fn read_targets(&mut self, max_targets: u64) -> Parse<'a, Admission<'a>> {
        if self.next_cells().len() <= BEHAVIOR_COLUMN {
            return Err(self.expected("the table of targets"));
        }
        let mut admission = Admission {
            targets_header: self.last,
            behaviors: HashSet::new(),
        };
        let mut count = 0;
        loop {
            let cells = self.next_cells();
            if cells.is_empty() {
                break;
            }
            count += 1;
            for &cell in &cells {
                filled_value(cell)?;
            }
            let behaviors = cells.get(BEHAVIOR_COLUMN).copied().unwrap_or_default();
            admission
                .behaviors
                .extend(behaviors.split([' ', ',', ';', '`']));
        }
        if !(1..=max_targets).contains(&count) {
            let message = format!("the table has {count} targets, and needs 1 to {max_targets}");
            return Err(ParseProblem::new(admission.targets_header, message, HELP).into());
        }
        Ok(admission)
    }
}

/// The value of each of [`FIELDS`].
struct Fields<'a>(HashMap<&'static str, &'a str>);

impl<'a> Fields<'a> {
    fn check_texts(&self, slug: &str) -> Parse<'a, ()> {
        let binding_command = format!("devrites-engine check readiness --emit-binding {slug}");
        for (name, wanted) in [
            ("active_slug", slug),
            ("readiness_binding_command", &binding_command),
            ("target_order", "utf8-bytewise-path-ascending"),
        ] {
            if self.0[name] != wanted {
                return Err(self.wrong_value(name, &format!("`{}`", excerpt(wanted))));
            }
        }
        let action = self.0["return_next_action"];
        if !action.starts_with('/') || action.split_whitespace().last() != Some(slug) {
            let wanted = "a `/` command that ends in this workspace's slug";
            return Err(self.wrong_value("return_next_action", wanted));
        }
        Ok(())
    }

    /// Gives the most targets that are allowed.
    fn check_limits(&self) -> Parse<'a, u64> {
        let at_least = |lowest: u64| lowest..=u64::MAX;
        let targets = self.number("target_count_limit", at_least(1))?;
        self.number("per_target_bytes_limit", at_least(1))?;
        self.number("aggregate_bytes_limit", at_least(1))?;
        let files = targets.saturating_mul(3).saturating_add(6);
        self.number("transaction_file_limit", at_least(files))?;
        self.number("diagnostic_bytes_limit", 256..=256)?;
        let epochs = self.number("attempt_epoch_limit", at_least(3))?;
        let journal_lines = targets.saturating_add(epochs).saturating_add(30);
        self.number("journal_line_limit", journal_lines..=280)?;
        let timeout = self.number("proof_command_timeout_seconds", at_least(1))?;
        self.number("proof_aggregate_timeout_seconds", at_least(timeout))?;
        self.number("proof_terminate_grace_seconds", 1..=timeout - 1)?;
        Ok(targets)
    }

    fn number(&self, name: &str, allowed: RangeInclusive<u64>) -> Parse<'a, u64> {
        let value = self.0[name];
        if let Ok(number) = value.parse()
            && is_digits(value)
            && allowed.contains(&number)
        {
            return Ok(number);
        }
        let wanted = match allowed.into_inner() {
            (lowest, u64::MAX) => format!("a number of at least {lowest}"),
            (lowest, highest) if lowest == highest => lowest.to_string(),
            (lowest, highest) => format!("a number from {lowest} to {highest}"),
        };
        Err(self.wrong_value(name, &wanted))
    }

    fn wrong_value(&self, name: &str, wanted: &str) -> Box<ParseProblem<'a>> {
        ParseProblem::new(self.0[name], format!("`{name}` must be {wanted}"), HELP).into()
    }
}

fn bare(text: &str) -> &str {
    strip_backticks(text).unwrap_or(text)
}

/// What stands between the backticks of `cell`.
fn filled_value(cell: &str) -> Parse<'_, &str> {
    let Some(value) = strip_backticks(cell) else {
        let message = "the values of the admission must be in backticks";
        let problem = ParseProblem::new(cell, message, "put one on each side");
        if cell.is_empty() || cell.contains('`') {
            return Err(problem.into());
        }
        return Err(problem.respell(cell, format!("`{cell}`")).into());
    };
    let is_placeholder = value.contains(['<', '>'])
        || matches!(value.trim().to_lowercase().as_str(), "" | "todo" | "tbd");
    if is_placeholder {
        return Err(ParseProblem::new(cell, "this value is a placeholder", HELP).into());
    }
    Ok(value)
}

const BEHAVIOR_PREFIX: &str = "WA-BEH-";

/// A row that ties a criterion to a behaviour, as in `| AC-001 | WA-BEH-HOLD |`.
#[derive(Clone, Copy, Debug)]
pub struct BehaviorRow<'a> {
    pub criterion: &'a str,
    /// The second cell, without its backticks.
    pub target: &'a str,
}

impl BehaviorRow<'_> {
    pub fn names_behavior(&self) -> bool {
        let name = self.target.strip_prefix(BEHAVIOR_PREFIX);
        name.is_some_and(|name| !name.is_empty() && !name.contains(char::is_whitespace))
    }
}

/// Every row of two cells whose first is a criterion.
pub fn behavior_rows<'a>(scan: &Scan<'a>) -> Vec<BehaviorRow<'a>> {
    let lines: Vec<Line> = scan.lines().collect();
    let mut rows = Vec::new();
    for row in Table::starting_at(&lines, 0, TableOptions::SCATTERED).filled_rows() {
        let cells: Vec<&str> = row.cells().map(str::trim).take(3).collect();
        if let [criterion, target] = cells[..]
            && let Some((id, length)) = Id::at_start(criterion)
            && id.family == Family::Criterion
            && length == criterion.len()
        {
            let target = strip_backticks(target).unwrap_or(target);
            rows.push(BehaviorRow { criterion, target });
        }
    }
    rows
}
