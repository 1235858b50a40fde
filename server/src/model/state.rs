//! `state.md`: the cursor, its pauses and its log.

use std::collections::HashSet;
use std::ops::Range;

use super::cursor_key::{AWAITING_HUMAN, NEWEST_SCHEMA};
use super::pause::{Pause, find_pauses};
use super::state_sections::{SectionKind, find_sections};
use super::{CursorField, Key, NearMiss, Phase};
use crate::markdown::{Border, Line, Scan};
use crate::text::{BOM, is_digits, is_unpadded_number};

/// What `state.md` says.
#[derive(Debug, Default)]
pub struct State<'a> {
    pub lines: Vec<Line<'a>>,
    /// Every line that has a known key, in order.
    pub fields: Vec<CursorField<'a>>,
    /// Every place that names a question. One id may stand in several.
    pub pauses: Vec<Pause<'a>>,
    /// The lines of the log, from its heading on.
    pub log: Option<Range<usize>>,
    pub misspelt_headings: Vec<NearMiss<'a>>,
    /// For each key, the index of the field that counts.
    effective_fields: [Option<usize>; Key::COUNT],
    paused_ids: HashSet<&'a str>,
}

/// What the `schema` field says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    Outdated,
    Current,
    Newer,
    Malformed,
}

impl<'a> State<'a> {
    /// Reads a text that is no document, such as one that is about to be written.
    pub fn parse(text: &'a str) -> Self {
        Self::read(&Scan::new(text))
    }

    pub fn read(scan: &Scan<'a>) -> Self {
        let mut state = Self {
            lines: scan.without_bom().lines().collect(),
            ..Self::default()
        };
        state.read_fields(scan.text().starts_with(BOM));
        state.choose_effective_fields();
        state.read_log();
        state.read_pauses();
        state.mark_fields_in_pauses();
        state
    }

    fn read_fields(&mut self, has_bom: bool) {
        for (number, line) in self.lines.iter().enumerate() {
            if line.fenced {
                continue;
            }
            let Some(mut field) = CursorField::parse(line.text, number) else {
                continue;
            };
            if field.is_row {
                field.is_caption = Border::Both.is_delimiter(self.lines.get(number + 1));
                if has_bom && number == 0 && field.key == Key::Phase {
                    field.follows_bom = true;
                    field.key_is_seen = false;
                }
            }
            self.fields.push(field);
        }
    }

    fn choose_effective_fields(&mut self) {
        for (index, field) in self.fields.iter().enumerate() {
            let chosen = &mut self.effective_fields[field.key as usize];
            let is_better = match *chosen {
                None => true,
                Some(earlier) => field.key_is_seen && !self.fields[earlier].key_is_seen,
            };
            if is_better {
                *chosen = Some(index);
            }
        }
    }

    /// Takes the first log that the engine finds, else the first with a misspelt heading.
    fn read_log(&mut self) {
        let logs = find_sections(&self.lines, SectionKind::Log);
        let exact = logs.iter().find(|log| log.near_miss.is_none());
        let Some(log) = exact.or(logs.first()) else {
            return;
        };
        self.log = Some(log.lines.clone());
        if let Some(near_miss) = &log.near_miss {
            self.misspelt_headings.push(near_miss.clone());
        }
    }

    fn read_pauses(&mut self) {
        let phase_line = self.get(Key::Phase).map(|field| field.number);
        let mut sections = Vec::new();
        for section in find_sections(&self.lines, SectionKind::AwaitingHuman) {
            if let Some(near_miss) = section.near_miss {
                // A title such as `# Awaiting human` above the cursor starts no pause. If it did, a
                // resolve would remove the cursor along with the entry.
                if phase_line.is_some_and(|line| section.lines.contains(&line)) {
                    continue;
                }
                self.misspelt_headings.push(near_miss);
            }
            sections.push(section.lines);
        }
        self.pauses = find_pauses(&self.lines, &self.fields, &sections);
        self.paused_ids = self.pauses.iter().map(|pause| pause.id).collect();
    }

    fn mark_fields_in_pauses(&mut self) {
        for pause in &self.pauses {
            let first = self
                .fields
                .partition_point(|field| field.number < pause.lines.start);
            for field in &mut self.fields[first..] {
                if field.number >= pause.lines.end {
                    break;
                }
                field.in_pause = true;
            }
        }
    }

    /// The field that counts for `key`: the first that the engine finds, else the first near miss.
    pub fn get(&self, key: Key) -> Option<&CursorField<'a>> {
        self.effective_fields[key as usize].map(|index| &self.fields[index])
    }

    pub fn value(&self, key: Key) -> Option<&'a str> {
        self.get(key).map(|field| field.value)
    }

    /// The field for `key`, unless it is empty or `none`.
    pub fn get_set(&self, key: Key) -> Option<&CursorField<'a>> {
        self.get(key).filter(|field| field.is_set())
    }

    /// The phase that the writer meant.
    pub fn phase(&self) -> Option<Phase> {
        Phase::parse(self.value(Key::Phase)?)
    }

    /// The phase, if the engine can read it too.
    pub fn engine_phase(&self) -> Option<Phase> {
        let field = self.get(Key::Phase)?;
        if field.near_miss.is_some() || field.follows_bom {
            return None;
        }
        Phase::parse(field.value)
    }

    pub fn status_is(&self, status: &str) -> bool {
        self.get(Key::Status).is_some_and(|field| field.is(status))
    }

    pub fn is_awaiting(&self) -> bool {
        self.status_is(AWAITING_HUMAN)
    }

    pub fn is_paused_on(&self, id: &str) -> bool {
        self.paused_ids.contains(id)
    }

    /// The first pause for each id.
    pub fn distinct_pauses(&self) -> impl Iterator<Item = &Pause<'a>> {
        let mut seen = HashSet::new();
        let mut distinct = Vec::new();
        for pause in &self.pauses {
            if seen.insert(pause.id) {
                distinct.push(pause);
            }
        }
        distinct.into_iter()
    }

    pub fn schema(&self) -> Schema {
        match self.value(Key::Schema).map(str::parse::<u64>) {
            None | Some(Ok(1..NEWEST_SCHEMA)) => Schema::Outdated,
            Some(Ok(NEWEST_SCHEMA)) => Schema::Current,
            Some(Ok(0) | Err(_)) => Schema::Malformed,
            Some(Ok(_)) => Schema::Newer,
        }
    }

    /// Whether a release from before the table cursor wrote this workspace.
    pub fn is_released_bullet_form(&self) -> bool {
        self.get(Key::Phase).is_some_and(|phase| !phase.is_row) && self.schema() != Schema::Current
    }

    /// The AFK counter, if it is well-formed.
    pub fn afk_slices_remaining(&self) -> Option<i64> {
        let value = self.value(Key::AfkSlicesRemaining)?;
        if is_digits(value) {
            value.parse().ok()
        } else {
            None
        }
    }

    /// A sequence number, if it is well-formed: digits with no sign and no leading zero.
    pub fn sequence_number(&self, key: Key) -> Option<i64> {
        let value = self.value(key)?;
        if is_unpadded_number(value) {
            value.parse().ok()
        } else {
            None
        }
    }

    pub fn sequence_parent(&self) -> Option<&'a str> {
        self.get_set(Key::SequenceParent).map(|field| field.value)
    }
}
