//! The entries of `decisions.md` and `assumptions.md`, in which an agent records what it has settled
//! by itself. DevRites fixes no form for them, so they come as sections, rows and bullets.

use std::collections::HashMap;
use std::ops::Range;

use super::artifact::{ASSUMPTIONS, DECISIONS};
use super::digest::Digest;
use super::ids::{self, Family, Id};
use super::question_id::question_ids_in;
use super::questions::is_placeholder;
use super::time;
use crate::markdown::{
    Field, Heading, Line, MARKUP_CHARS, Row, Scan, Table, TableOptions, indent, list_item,
    strip_list_marker, unwrap_markup,
};
use crate::text::{between, one_line, strip_prefix_any_case, without_format, words};

/// The sections that list what was not chosen, or what other features have settled.
const OTHER_SECTIONS: [&str; 2] = ["dead ends", "carry-forward"];
/// The fields that an agent keeps up to date while the entry itself stays the same.
const NOTE_LABELS: [&str; 10] = [
    "confidence",
    "date",
    "files",
    "owner",
    "related",
    "related ids",
    "status",
    "tags",
    "validation",
    "validation status",
];
const RETIRED_STATUSES: [&str; 6] = [
    "deprecated",
    "rejected",
    "replaced",
    "reverted",
    "superseded",
    "withdrawn",
];
/// What parts an id or a date from the text after it.
const SEPARATORS: &str = "*_`]:.—–- \t\u{a0}";
const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Debug)]
pub struct Record<'a> {
    /// As in `DEC-004`. An entry that has none gets one from its text, as in `DEC-x3f2a1`.
    pub id: String,
    /// What it says. The first line is the gist.
    pub text: String,
    /// Its other fields, as in `Confidence: low`.
    pub notes: Vec<String>,
    /// Its lines in the file.
    pub extent: &'a str,
    is_section: bool,
}

impl Record<'_> {
    pub fn gist(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    pub fn cites_a_question(&self) -> bool {
        question_ids_in(self.extent).next().is_some()
    }

    /// Whether its own status says that it no longer stands.
    pub fn is_retired(&self) -> bool {
        let mut statuses = self
            .notes
            .iter()
            .filter_map(|it| strip_prefix_any_case(it, "status:"));
        statuses.any(|status| {
            let first_word = words(status).next().unwrap_or_default().to_lowercase();
            RETIRED_STATUSES.contains(&first_word.as_str())
        })
    }

    /// Makes the value of the field `key` the gist, as that of `Decision:` under a bare id.
    fn lead_with(&mut self, key: &str) {
        let mut lines = Vec::from_iter(self.text.lines());
        let value_of = |line| Field::parse(line).filter(|it| it.key.eq_ignore_ascii_case(key));
        if let Some(index) = lines.iter().position(|line| value_of(line).is_some())
            && let Some(field) = value_of(lines.remove(index))
        {
            lines.insert(0, field.value);
            self.text = lines.join("\n");
        }
    }

    /// Adds a line that follows the gist, or a cell as `Header: text`.
    fn add_line(&mut self, line: &str) {
        let line = item_on(line).unwrap_or(line).trim();
        let field = Field::parse(line);
        let is_note = |key: &str| NOTE_LABELS.contains(&key.to_lowercase().as_str());
        match field {
            Some(field) if is_note(field.key) => {
                self.notes.push(format!("{}: {}", field.key, field.value));
            }
            _ if line.is_empty() => {}
            _ if self.text.is_empty() => self.text = line.into(),
            _ => self.text += &format!("\n{line}"),
        }
    }
}

/// The file that holds the entry `id`, if that is the id of a decision or an assumption.
pub fn file_of_record(id: &str) -> Option<&'static str> {
    if id.starts_with(Family::Decision.prefix()) {
        Some(DECISIONS)
    } else if id.starts_with(Family::Assumption.prefix()) {
        Some(ASSUMPTIONS)
    } else {
        None
    }
}

/// The entries of the file called `name`, in order. What cannot be told to be one is left out.
pub fn read_records<'a>(name: &str, scan: &Scan<'a>) -> Vec<Record<'a>> {
    let family = match name {
        DECISIONS => Family::Decision,
        ASSUMPTIONS => Family::Assumption,
        _ => return Vec::new(),
    };
    let mut lines: Vec<Line> = scan.without_bom().lines().collect();
    lines.retain(|line| line.fenced || line.is_blank() || !scan.is_example(line.text.trim_start()));
    let mut reader = RecordReader {
        text: scan.text(),
        lines: &lines,
        family,
        has_ids: ids::scan(scan.text()).any(|it| it.id.family == family),
        is_own_section: true,
        records: Vec::new(),
    };
    let mut number = 0;
    while number < lines.len() {
        number = reader.read_from(number);
    }
    without_repeats(reader.records)
}

struct RecordReader<'a, 'b> {
    text: &'a str,
    lines: &'b [Line<'a>],
    family: Family,
    /// Where entries have ids, a bullet that has none is only a remark.
    has_ids: bool,
    /// Whether the heading above promises entries, as `## Context` does not.
    is_own_section: bool,
    records: Vec<Record<'a>>,
}

impl<'a> RecordReader<'a, '_> {
    /// Reads what starts on line `number`, and gives the number of the line after it.
    fn read_from(&mut self, number: usize) -> usize {
        let Some(line) = self.lines[number].prose() else {
            return number + 1;
        };
        if let Some(heading) = heading_on(line) {
            return self.read_heading(number, &heading);
        }
        if Row::parse_lenient(line).is_some() {
            return self.read_table(number);
        }
        self.read_item(number, line)
    }

    fn read_heading(&mut self, number: usize, heading: &Heading) -> usize {
        let title = unwrap_markup(heading.title);
        let lowered = title.to_lowercase();
        let is_other = OTHER_SECTIONS.iter().any(|it| lowered.starts_with(it));
        let start = self.split_start(title);
        if !is_other && start.is_none() {
            self.is_own_section = heading.level == 1 || lowered.contains(self.family.noun());
            return number + 1;
        }
        let end = self.find_line(number + 1, |line| {
            let next = line.prose().and_then(heading_on);
            next.is_some_and(|next| {
                let is_entry = !is_other && self.split_id(unwrap_markup(next.title)).is_some();
                next.level <= heading.level || is_entry
            })
        });
        let Some((id, gist)) = start else {
            return end;
        };
        // A date alone heads the entries of that day.
        if id.is_none() && gist.is_empty() {
            self.is_own_section = true;
            return number + 1;
        }
        let mut record = self.new_record(id, gist, number..end);
        record.is_section = true;
        self.add_body(&mut record, number + 1..end, false);
        if gist.is_empty() {
            record.lead_with(self.family.noun());
        }
        self.add(record);
        end
    }

    /// A bullet, or a line that starts with an id or a date.
    fn read_item(&mut self, number: usize, line: &'a str) -> usize {
        let item = item_on(line);
        let mut start = self.split_start(item.unwrap_or(line).trim());
        if start.is_none() && !self.has_ids && self.is_own_section && indent(line) == 0 {
            start = item.map(|item| (None, item.trim()));
        }
        let Some((id, gist)) = start else {
            return number + 1;
        };
        // Prose may well start with an id, as in "DEC-002 was hard to settle".
        let after_id = line.trim_end().strip_suffix(gist).unwrap_or_default();
        if item.is_none() && id.is_some() && !after_id.contains([':', '—', '–', '*']) {
            return number + 1;
        }
        let mut is_after_blank = false;
        let end = self.find_line(number + 1, |next| {
            is_after_blank |= next.is_blank();
            let own = item_on(next.text).unwrap_or(next.text).trim();
            let is_wrapped =
                !is_after_blank && is_plain_text(next) && self.split_start(own).is_none();
            let is_nested = indent(next.text) > indent(line) && self.split_id(own).is_none();
            !(next.is_blank() || is_wrapped || is_nested)
        });
        let mut record = self.new_record(id, gist, number..end);
        self.add_body(&mut record, number + 1..end, true);
        self.add(record);
        end
    }

    fn read_table(&mut self, number: usize) -> usize {
        let table = Table::starting_at(self.lines, number, TableOptions::ADJOINING);
        let mut headers = Vec::new();
        for it in &table.rows {
            let cells = it.row.cells().map(|cell| cell.trim().replace("\\|", "|"));
            if it.is_header {
                headers = cells.map(|cell| unwrap_markup(&cell).to_owned()).collect();
            } else if !it.is_delimiter {
                self.read_row(it.number, &headers, cells.collect());
            }
        }
        number + table.rows.len().max(1)
    }

    fn read_row(&mut self, number: usize, headers: &[String], mut cells: Vec<String>) {
        let noun = self.family.noun();
        let mut main = headers.iter().position(|it| it.eq_ignore_ascii_case(noun));
        let first = cells.first().cloned().unwrap_or_default();
        let mut record = match self.split_id(&first) {
            Some((id, rest)) => {
                cells[0].clear();
                main = main.filter(|&column| column > 0);
                self.new_record(Some(id), rest, number..number + 1)
            }
            None if main.is_some() => self.new_record(None, "", number..number + 1),
            None => return,
        };
        if let Some(cell) = main.and_then(|column| cells.get_mut(column)) {
            if is_placeholder(cell) {
                return;
            }
            record.text = std::mem::take(cell);
        }
        for (column, cell) in cells.iter().enumerate() {
            match headers.get(column) {
                _ if is_placeholder(cell) => {}
                Some(header) if !header.is_empty() => record.add_line(&format!("{header}: {cell}")),
                _ => record.add_line(cell),
            }
        }
        self.add(record);
    }

    /// Adds the lines after the first. One that is only wrapped goes on where the last one ended,
    /// so that a formatter changes nothing.
    fn add_body(&self, record: &mut Record, numbers: Range<usize>, mut goes_on: bool) {
        for line in &self.lines[numbers] {
            let is_field = Field::parse(line.text).is_some_and(|it| words(it.key).count() <= 2);
            let notes_before = record.notes.len();
            if goes_on && is_plain_text(line) && !is_field && !record.text.is_empty() {
                record.text += &format!(" {}", line.text.trim());
            } else {
                record.add_line(line.text.trim_start_matches('#'));
            }
            let is_sentence = is_plain_text(line) || item_on(line.text).is_some();
            goes_on = is_sentence && record.notes.len() == notes_before;
        }
    }

    fn new_record(&self, id: Option<Id>, gist: &str, numbers: Range<usize>) -> Record<'a> {
        let lines = &self.lines[numbers];
        let last = lines
            .iter()
            .rfind(|line| !line.is_blank())
            .unwrap_or(&lines[0]);
        // In `- **DEC-001: Poll hourly.** It is enough`, the emphasis has lost its opening mark.
        let mut gist = one_line(gist);
        if gist.matches("**").count() % 2 == 1 {
            gist = gist.replacen("**", "", 1);
        }
        Record {
            id: id.map(|id| id.to_string()).unwrap_or_default(),
            text: gist,
            notes: Vec::new(),
            extent: between(self.text, lines[0].text, last.text),
            is_section: false,
        }
    }

    /// Passes over a template's blank, and over "None yet."
    fn add(&mut self, mut record: Record<'a>) {
        let gist = record
            .gist()
            .trim_matches(MARKUP_CHARS)
            .trim_end_matches('.');
        let says_none = strip_prefix_any_case(gist, "none").is_some() && words(gist).count() <= 3;
        if is_placeholder(gist) || says_none || !gist.contains(char::is_alphanumeric) {
            return;
        }
        if record.id.is_empty() {
            let content: String = without_format(&record.text).collect();
            let hex = Digest::default().raw(content).hex();
            record.id = format!("{}x{}", self.family.prefix(), &hex[..5]);
        }
        self.records.push(record);
    }

    /// The first line from `start` on that `is_end`, or the number of lines.
    fn find_line(&self, start: usize, is_end: impl FnMut(&Line<'a>) -> bool) -> usize {
        let found = self.lines[start..].iter().position(is_end);
        found.map_or(self.lines.len(), |offset| start + offset)
    }

    /// The id and the rest of `text`, if it starts with an id, a date, or a date and then an id.
    fn split_start<'t>(&self, text: &'t str) -> Option<(Option<Id>, &'t str)> {
        let mut rest = text;
        if text
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .starts_with(char::is_numeric)
        {
            rest = time::split(text)?
                .1
                .trim_start_matches(|c| "—–-: \u{a0}".contains(c));
        }
        match self.split_id(rest) {
            Some((id, rest)) => Some((Some(id), rest)),
            None => (rest.len() < text.len()).then_some((None, rest)),
        }
    }

    fn split_id<'t>(&self, text: &'t str) -> Option<(Id, &'t str)> {
        let text = text.trim_start_matches(['*', '_', '`', '[']);
        let (id, length) = Id::at_start(text).filter(|(id, _)| id.family == self.family)?;
        let (marks, rest) = text[length..]
            .split_once([' ', NO_BREAK_SPACE])
            .unwrap_or((&text[length..], ""));
        if !marks.chars().all(|c| SEPARATORS.contains(c)) {
            return Some((
                id,
                text[length..].trim_start_matches(|c| SEPARATORS.contains(c)),
            ));
        }
        Some((
            id,
            rest.trim_start_matches(|c| "—–-: \u{a0}".contains(c))
                .trim_end(),
        ))
    }
}

/// No engine reads these files, so a no-break space after the marks does as well as a blank.
fn heading_on(line: &str) -> Option<Heading<'_>> {
    let has_no_break_space = line.trim_start_matches('#').starts_with(NO_BREAK_SPACE);
    Heading::parse(line).or_else(|| Heading::parse_lenient(line).filter(|_| has_no_break_space))
}

/// The same for an item of a list.
fn item_on(line: &str) -> Option<&str> {
    list_item(line).or_else(|| strip_list_marker(line)?.strip_prefix(NO_BREAK_SPACE))
}

/// Whether `line` could be the rest of a sentence above it.
fn is_plain_text(line: &Line) -> bool {
    line.prose().is_some_and(|text| {
        !line.is_blank()
            && item_on(text).is_none()
            && heading_on(text).is_none()
            && Row::parse_lenient(text).is_none()
    })
}

/// An index may list an entry that also has a section of its own. Two entries of one form that
/// share an id both stay, since each says something else.
fn without_repeats(mut records: Vec<Record<'_>>) -> Vec<Record<'_>> {
    let mut has_section: HashMap<String, bool> = HashMap::new();
    for record in &records {
        *has_section.entry(record.id.clone()).or_default() |= record.is_section;
    }
    records.retain(|record| record.is_section == has_section[&record.id]);
    records.dedup_by(|a, b| a.id == b.id && a.text == b.text);
    records
}
