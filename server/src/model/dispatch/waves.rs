//! Reading the waves of `dispatch.json`, and what makes one malformed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::model::{ParseProblem, time};
use crate::text::{BOM, Span, excerpt, is_digits, strip_prefix_any_case};

pub(super) const COMPLETE: &str = "complete";
pub(super) const ABANDONED: &str = "abandoned";
const STATES: [&str; 4] = ["open", "sealed", COMPLETE, ABANDONED];
pub(super) const WRITER_HELP: &str =
    "only the engine should write this file; restore it, or run /rite-review";

/// An object whose values are still text, so that each has a place.
type Members<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct FileJson<'a> {
    #[serde(borrow)]
    waves: Members<'a>,
}

#[derive(Deserialize)]
struct WaveJson<'a> {
    phase: Option<String>,
    state: Option<String>,
    slices: Option<Vec<String>>,
    claim: Option<serde_json::Value>,
    abandoned_at: Option<String>,
    terminal_at: Option<String>,
    #[serde(borrow)]
    roles: Option<Members<'a>>,
}

#[derive(Deserialize)]
struct RoleJson {
    handle: Option<String>,
    started: Option<String>,
    returned: Option<bool>,
    returned_at: Option<String>,
}

pub(super) struct Wave<'a> {
    /// Its name as it stands in the file.
    pub key: &'a str,
    has_phase: bool,
    pub state: String,
    /// Waves with the same phase and the same slices have the same number here.
    pub subject: usize,
    /// Whether it holds files to write.
    pub has_claim: bool,
    pub abandoned_at: Option<Timestamp>,
    /// When its agents were confirmed to have stopped.
    pub terminal_at: Option<Timestamp>,
    pub roles: Vec<Role<'a>>,
}

pub(super) struct Role<'a> {
    pub key: &'a str,
    pub name: String,
    pub handle: String,
    pub started: Option<Timestamp>,
    pub has_returned: bool,
    pub returned_at: Option<Timestamp>,
}

impl<'a> Wave<'a> {
    /// The first thing in it that the engine refuses to load.
    pub fn malformation(&self) -> Option<ParseProblem<'a>> {
        if let Some(cause) = self.own_malformation() {
            let message = format!("the wave `{}` {cause}", excerpt(self.key));
            return Some(ParseProblem::new(self.key, message, WRITER_HELP));
        }
        let mut handles = HashSet::new();
        for role in &self.roles {
            let last_seen = role.started.max(role.returned_at);
            let cause = if let Some(cause) = role.malformation() {
                cause
            } else if !role.handle.is_empty() && !handles.insert(&role.handle) {
                "has the handle of another role of its wave"
            } else if self.terminal_at.is_some() && self.terminal_at < last_seen {
                "has a time after its wave's `terminal_at`"
            } else {
                continue;
            };
            let message = format!("the role `{}` {cause}", excerpt(&role.name));
            return Some(ParseProblem::new(role.key, message, WRITER_HELP));
        }
        None
    }

    fn own_malformation(&self) -> Option<&'static str> {
        let cause = if self.key.trim().is_empty() {
            "has no name"
        } else if !self.has_phase {
            "has no phase"
        } else if self.roles.is_empty() {
            "has no role"
        } else if !STATES.contains(&self.state.as_str()) {
            "is not `open`, `sealed`, `complete` or `abandoned`"
        } else if self.state != ABANDONED && self.abandoned_at.or(self.terminal_at).is_some() {
            "has `abandoned_at` or `terminal_at`, but is not abandoned"
        } else if self.terminal_at.is_some() && self.abandoned_at.is_none() {
            "has `terminal_at` without `abandoned_at`"
        } else if self.terminal_at.is_some() && self.terminal_at < self.abandoned_at {
            "has its `terminal_at` before its `abandoned_at`"
        } else {
            return None;
        };
        Some(cause)
    }
}

impl Role<'_> {
    fn malformation(&self) -> Option<&'static str> {
        let cause = if self.name.trim().is_empty() {
            "has no name"
        } else if self.handle.is_empty() == self.started.is_some() {
            "has only one of `handle` and `started`"
        } else if self.has_returned != self.returned_at.is_some() {
            "has only one of `returned` and `returned_at`"
        } else if self.has_returned && self.started.is_none() {
            "returned without having started"
        } else if self.has_returned && self.returned_at < self.started {
            "returned before it started"
        } else {
            return None;
        };
        Some(cause)
    }
}

pub(super) fn read_waves(text: &str) -> Result<Vec<Wave<'_>>, Box<ParseProblem<'_>>> {
    if text.starts_with(BOM) {
        let message = "a byte order mark stands before the JSON, so the engine cannot read it";
        return Err(ParseProblem::in_file(text, message, "save it without a BOM").into());
    }
    let file: FileJson = deserialize(text)?;
    let mut waves = Vec::new();
    let mut subjects = HashMap::new();
    for written in file.waves.into_values() {
        let key = key_before(text, written.get());
        let wave: WaveJson = deserialize(written.get())?;
        let mut roles = Vec::new();
        for (name, written) in wave.roles.unwrap_or_default() {
            roles.push(read_role(text, name, written)?);
        }
        let phase = wave.phase.unwrap_or_default().trim().to_lowercase();
        let has_phase = !phase.is_empty();
        let subject = subjects.entry((phase, slice_set(&wave.slices.unwrap_or_default())));
        let subject = *subject.or_insert(waves.len());
        waves.push(Wave {
            key,
            has_phase,
            state: wave.state.unwrap_or_default(),
            subject,
            has_claim: wave.claim.is_some_and(|claim| claim != ""),
            abandoned_at: read_time(key, wave.abandoned_at)?,
            terminal_at: read_time(key, wave.terminal_at)?,
            roles,
        });
    }
    Ok(waves)
}

fn read_role<'a>(
    text: &'a str,
    name: String,
    written: &'a RawValue,
) -> Result<Role<'a>, Box<ParseProblem<'a>>> {
    let key = key_before(text, written.get());
    let role: RoleJson = deserialize(written.get())?;
    Ok(Role {
        key,
        name,
        handle: role.handle.unwrap_or_default().trim().to_owned(),
        started: read_time(key, role.started)?,
        has_returned: role.returned == Some(true),
        returned_at: read_time(key, role.returned_at)?,
    })
}

/// A time of the wave or role that is called `key`. An empty one is absent.
fn read_time(
    key: &str,
    written: Option<String>,
) -> Result<Option<Timestamp>, Box<ParseProblem<'_>>> {
    let written = written.unwrap_or_default();
    let time = time::parse_exact(&written);
    if time.is_none() && !written.is_empty() {
        let message = format!("`{}` is not an RFC 3339 time", excerpt(&written));
        return Err(ParseProblem::new(key, message, WRITER_HELP).into());
    }
    Ok(time)
}

/// The slices in a form in which `SLICE-2` is `SLICE-002`.
fn slice_set(slices: &[String]) -> BTreeSet<String> {
    let mut set = BTreeSet::new();
    for slice in slices {
        set.insert(match strip_prefix_any_case(slice.trim(), "SLICE-") {
            Some(number) if is_digits(number) => {
                format!("SLICE-{}", number.trim_start_matches('0'))
            }
            _ => slice.clone(),
        });
    }
    set
}

fn deserialize<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Box<ParseProblem<'a>>> {
    serde_json::from_str(json).map_err(|error| {
        let line = json.split('\n').nth(error.line().saturating_sub(1));
        let line = line.unwrap_or(&json[json.len()..]);
        let start = line.floor_char_boundary(error.column().saturating_sub(1));
        let place = &line[start..line.ceil_char_boundary(start + 1)];
        // The line and column in the message count from the start of this one value.
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |cut| cut.0);
        let message = format!("the engine cannot read this JSON: {}", excerpt(cause));
        ParseProblem::new(place, message, WRITER_HELP).into()
    })
}

/// The key, without its quotes, of the member of `text` whose value is the slice `value`.
fn key_before<'a>(text: &'a str, value: &str) -> &'a str {
    let before = &text[..Span::locate(value, text).start];
    before.rsplit('"').nth(1).unwrap_or(before)
}
