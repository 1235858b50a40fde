//! `state.md`: the cursor, its pauses and its log.

use std::collections::HashSet;
use std::ops::Range;

use super::cursor_key::{AWAITING_HUMAN, NEWEST_SCHEMA};
use super::pause::{self, Pause};
use super::{CursorField, Key, NearMiss, Phase};
use crate::markdown::{self, Heading, Line, Row, section_title};
use crate::text::{BOM, strip_bom, strip_prefix_any_case};

const AWAITING_TITLE: &str = "Awaiting human";
const LOG_TITLE: &str = "Log";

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
    winners: [Option<usize>; Key::COUNT],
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
    pub fn parse(text: &'a str) -> Self {
        let mut state = Self {
            lines: markdown::lines(strip_bom(text)).collect(),
            ..Self::default()
        };
        state.read_fields(text.starts_with(BOM));
        let logs = state.sections(is_log_heading);
        let miss = |section: &Range<usize>, title| {
            misspelt_heading(state.lines[section.start].text, title)
        };
        state.log = logs
            .iter()
            .find(|log| miss(log, LOG_TITLE).is_none())
            .or(logs.first())
            .cloned();
        let mut awaiting = state.sections(is_awaiting_heading);
        // A heading that is only guessed at does not make an entry of the cursor itself.
        let phase_line = state.get(Key::Phase).map(|field| field.number);
        awaiting.retain(|section| {
            miss(section, AWAITING_TITLE).is_none()
                || phase_line.is_none_or(|line| !section.contains(&line))
        });
        let titled = state
            .log
            .iter()
            .map(|log| (log, LOG_TITLE))
            .chain(awaiting.iter().map(|one| (one, AWAITING_TITLE)));
        state.misspelt_headings = titled
            .filter_map(|(section, title)| miss(section, title))
            .collect();
        state.pauses = pause::find(&state.lines, &state.fields, &awaiting);
        state.paused_ids = state.pauses.iter().map(|pause| pause.id).collect();
        for entry in state.pauses.iter().map(|pause| &pause.lines) {
            let first = state
                .fields
                .partition_point(|field| field.number < entry.start);
            let inside = state.fields[first..]
                .iter_mut()
                .take_while(|field| field.number < entry.end);
            inside.for_each(|field| field.in_pause = true);
        }
        state
    }

    fn read_fields(&mut self, has_bom: bool) {
        let prose = self
            .lines
            .iter()
            .enumerate()
            .filter_map(|(number, line)| Some((number, line.prose()?)));
        self.fields = prose
            .filter_map(|(number, line)| CursorField::parse(line, number))
            .collect();
        for field in self.fields.iter_mut().filter(|field| field.is_row) {
            let next = self
                .lines
                .get(field.number + 1)
                .and_then(|line| Row::parse(line.text));
            field.is_caption = next.is_some_and(|row| row.is_delimiter());
            if has_bom && field.number == 0 && field.key == Key::Phase {
                field.follows_bom = true;
                field.key_is_seen = false;
            }
        }
        for seen in [true, false] {
            for (index, field) in self
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| field.key_is_seen == seen)
            {
                self.winners[field.key as usize].get_or_insert(index);
            }
        }
    }

    /// The lines of each section whose heading `is_meant` accepts.
    fn sections(&self, is_meant: fn(Heading) -> bool) -> Vec<Range<usize>> {
        let mut sections: Vec<Range<usize>> = Vec::new();
        let mut open_level = None;
        for (number, line) in self.lines.iter().enumerate() {
            let heading = line.prose().and_then(meant_heading);
            let ends = |level| {
                section_title(line.text).is_some()
                    || (level > 2 && heading.is_some_and(|h| h.level <= level))
            };
            if heading.is_some() && open_level.is_some_and(ends) {
                open_level = None;
            }
            if let Some(heading) = heading.filter(|&heading| is_meant(heading)) {
                open_level = Some(heading.level);
                sections.push(number..number);
            }
            if let Some(section) = sections.last_mut().filter(|_| open_level.is_some()) {
                section.end = number + 1;
            }
        }
        sections
    }

    /// The field that counts for `key`: the first that the engine finds, else the first near miss.
    pub fn get(&self, key: Key) -> Option<&CursorField<'a>> {
        self.winners[key as usize].map(|index| &self.fields[index])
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
        self.phase().filter(|_| {
            self.get(Key::Phase)
                .is_some_and(|field| field.near_miss.is_none() && !field.follows_bom)
        })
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
        self.pauses
            .iter()
            .filter(move |pause| seen.insert(pause.id))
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
        self.value(Key::AfkSlicesRemaining)
            .filter(|value| is_digits(value))?
            .parse()
            .ok()
    }

    /// A sequence number, if it is well-formed: digits with no sign and no leading zero.
    pub fn sequence_number(&self, key: Key) -> Option<i64> {
        self.value(key)
            .filter(|value| is_digits(value) && (*value == "0" || !value.starts_with('0')))?
            .parse()
            .ok()
    }

    pub fn sequence_parent(&self) -> Option<&'a str> {
        self.get_set(Key::SequenceParent).map(|field| field.value)
    }
}

/// Whether `text` is one or more ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// How to respell the heading on `line`, which is meant as `title`, if the engine would miss it.
fn misspelt_heading<'a>(line: &'a str, title: &str) -> Option<NearMiss<'a>> {
    let exact = format!("## {title}");
    if line.starts_with(&exact) {
        return None;
    }
    let remark = undecorated(meant_heading(line)?.title)
        .get(title.len()..)?
        .trim_start_matches(['*', '_', '`']);
    let cause = "it wants the exact level, spacing and letter case, and nothing before the title";
    Some(NearMiss::new(
        line,
        format!("the `{exact}` heading"),
        cause,
        format!("{exact}{remark}"),
    ))
}

/// The heading that was meant on `line`. `**Awaiting human**` on a line of its own is one, of the
/// lowest level.
fn meant_heading(line: &str) -> Option<Heading<'_>> {
    if line.starts_with("**") && line.trim_end().ends_with("**") {
        return Some(Heading {
            level: 6,
            title: line.trim_end(),
        })
        .filter(|&heading| is_awaiting_heading(heading));
    }
    Heading::parse_lenient(line)
}

/// `title` without the emoji or emphasis before its first word.
fn undecorated(title: &str) -> &str {
    title.trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn is_log_heading(heading: Heading) -> bool {
    let rest = strip_prefix_any_case(heading.title, LOG_TITLE);
    let ends_word =
        |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
    rest.is_some_and(|rest| rest == "s" || (ends_word(rest) && may_follow_title(rest, heading)))
}

fn is_awaiting_heading(heading: Heading) -> bool {
    let title = undecorated(heading.title);
    let rest = strip_prefix_any_case(title, "awaiting")
        .and_then(|rest| rest.strip_prefix([' ', '_', '-']));
    rest.and_then(|rest| strip_prefix_any_case(rest, "human"))
        .is_some_and(|rest| may_follow_title(rest, heading))
}

/// At another level than the engine's, more words make another title, as in `### Log rotation`.
fn may_follow_title(rest: &str, heading: Heading) -> bool {
    heading.level == 2 || !rest.trim_start().starts_with(char::is_alphanumeric)
}
