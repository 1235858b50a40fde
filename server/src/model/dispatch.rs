//! `dispatch.json`, the engine's record of the reviewers and other helpers that the agent sent out.
//!
//! They go out in waves. A seal needs every wave to be over, and at least one reviewer.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::ParseProblem;
use crate::text::{BOM, Span, excerpt};

const COMPLETE: &str = "complete";
const ABANDONED: &str = "abandoned";
const WRITER_HELP: &str = "only the engine should write this file; restore it, or run /rite-review";

#[derive(Debug, Default)]
pub struct Dispatch<'a> {
    /// What keeps the seal from passing.
    pub problems: Vec<ParseProblem<'a>>,
    /// The abandoned roles of which it is not known how the engine judges them.
    pub unverified: Vec<ParseProblem<'a>>,
}

/// An object whose values are still text, so that each has a place.
type Members<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct FileJson<'a> {
    #[serde(borrow)]
    waves: Option<Members<'a>>,
}

#[derive(Deserialize)]
struct WaveJson<'a> {
    phase: Option<String>,
    state: Option<String>,
    slices: Option<serde_json::Value>,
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

struct Wave<'a> {
    /// Its name as it stands in the file.
    key: &'a str,
    has_phase: bool,
    state: String,
    /// Waves with the same phase and the same slices have the same number here.
    subject: usize,
    roles: Vec<Role<'a>>,
}

struct Role<'a> {
    key: &'a str,
    name: String,
    handle: String,
    started: Option<Timestamp>,
    has_returned: bool,
    returned_at: Option<Timestamp>,
}

/// A wave's subject, and a role. An abandoned role must have run again for the same task.
type Task<'a> = (usize, &'a str);

impl<'a> Dispatch<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut dispatch = Self::default();
        match read_waves(text) {
            Ok(waves) => dispatch.check(text, &waves),
            Err(problem) => dispatch.problems.push(*problem),
        }
        dispatch
    }

    fn check(&mut self, text: &'a str, waves: &[Wave<'a>]) {
        let mut roles = waves.iter().flat_map(|wave| &wave.roles);
        if !roles.any(Role::is_reviewer) {
            let message = "no reviewer was ever dispatched";
            self.problems
                .push(ParseProblem::in_file(text, message, "run /rite-review"));
        }
        let completed = completed_runs(waves);
        for wave in waves {
            if let Some(problem) = wave.problem() {
                self.problems.push(problem);
                continue;
            }
            for role in &wave.roles {
                if wave.state == COMPLETE {
                    self.problems.extend(role.unsettled_problem());
                } else {
                    let later_runs = completed.get(&wave.task_of(role));
                    self.check_abandoned(role, later_runs.map_or(&[], Vec::as_slice));
                }
            }
        }
    }

    fn check_abandoned(&mut self, role: &Role<'a>, completed: &[&Role]) {
        let is_replaced = completed
            .iter()
            .any(|run| run.handle != role.handle && run.started > role.started);
        if is_replaced {
            return;
        }
        let name = excerpt(&role.name);
        if role.is_reviewer() || role.base_name() == "proof-runner" {
            let message = format!("{name} was abandoned, and never ran again for the same slices");
            let help = "have the agent dispatch it again";
            self.problems
                .push(ParseProblem::new(role.key, message, help));
        } else {
            let message = format!("whether the abandoned {name} holds up the seal is not verified");
            let help = "run `devrites-engine check seal`";
            self.unverified
                .push(ParseProblem::new(role.key, message, help));
        }
    }
}

/// The latest runs of each task in a complete wave. Two with different handles are enough, since an
/// abandoned run can share its handle with only one of them.
fn completed_runs<'w, 'a>(waves: &'w [Wave<'a>]) -> HashMap<Task<'w>, Vec<&'w Role<'a>>> {
    let mut runs_by_task: HashMap<Task, Vec<&Role>> = HashMap::new();
    for wave in waves.iter().filter(|wave| wave.state == COMPLETE) {
        for role in &wave.roles {
            let runs = runs_by_task.entry(wave.task_of(role)).or_default();
            runs.push(role);
            runs.sort_by_key(|run| std::cmp::Reverse(run.started));
            let mut handles = HashSet::new();
            runs.retain(|run| handles.insert(&run.handle));
            runs.truncate(2);
        }
    }
    runs_by_task
}

impl<'a> Wave<'a> {
    fn task_of<'w>(&self, role: &'w Role) -> Task<'w> {
        (self.subject, &role.name)
    }

    fn problem(&self) -> Option<ParseProblem<'a>> {
        let name = excerpt(self.key);
        if !self.has_phase {
            let message = format!("the wave {name} has no phase");
            return Some(ParseProblem::new(self.key, message, WRITER_HELP));
        }
        if self.state == COMPLETE || self.state == ABANDONED {
            return None;
        }
        let message = format!("the wave {name} is neither complete nor abandoned");
        let help = "wait for its roles to return, or have the agent abandon it";
        Some(ParseProblem::new(self.key, message, help))
    }
}

impl<'a> Role<'a> {
    /// `code-reviewer` for `devrites-code-reviewer.2`.
    fn base_name(&self) -> &str {
        let name = self.name.strip_prefix("devrites-").unwrap_or(&self.name);
        name.split('.').next().unwrap_or(name)
    }

    fn is_reviewer(&self) -> bool {
        let name = self.base_name();
        name.ends_with("-reviewer") || name.ends_with("-auditor") || name == "test-analyst"
    }

    fn unsettled_problem(&self) -> Option<ParseProblem<'a>> {
        let cause = if self.handle.is_empty() {
            "has no handle"
        } else if !self.has_returned {
            "has not returned"
        } else if self.started.is_none() || self.returned_at.is_none() {
            "lacks an RFC 3339 time for its start or its return"
        } else if self.returned_at < self.started {
            "returned before it started"
        } else {
            return None;
        };
        let message = format!("the wave is complete, but {} {cause}", excerpt(&self.name));
        Some(ParseProblem::new(self.key, message, WRITER_HELP))
    }
}

fn read_waves(text: &str) -> Result<Vec<Wave<'_>>, Box<ParseProblem<'_>>> {
    if text.starts_with(BOM) {
        let message = "a byte order mark stands before the JSON, so the engine cannot read it";
        return Err(ParseProblem::in_file(text, message, "save it without a BOM").into());
    }
    let file: FileJson = deserialize(text)?;
    let mut waves = Vec::new();
    let mut subjects = HashMap::new();
    for written in file.waves.unwrap_or_default().into_values() {
        let wave: WaveJson = deserialize(written.get())?;
        let mut roles = Vec::new();
        for (name, written) in wave.roles.unwrap_or_default() {
            let role: RoleJson = deserialize(written.get())?;
            roles.push(Role {
                key: key_before(text, written.get()),
                name,
                handle: role.handle.unwrap_or_default(),
                started: role.started.and_then(|time| time.parse().ok()),
                has_returned: role.returned == Some(true),
                returned_at: role.returned_at.and_then(|time| time.parse().ok()),
            });
        }
        let phase = wave.phase.unwrap_or_default();
        let has_phase = !phase.is_empty();
        let subject = subjects.entry((phase, sorted_slices(wave.slices)));
        let subject = *subject.or_insert(waves.len());
        waves.push(Wave {
            key: key_before(text, written.get()),
            has_phase,
            state: wave.state.unwrap_or_default(),
            subject,
            roles,
        });
    }
    Ok(waves)
}

fn sorted_slices(value: Option<serde_json::Value>) -> Vec<String> {
    let mut slices: Vec<String> = match value {
        None => Vec::new(),
        Some(serde_json::Value::Array(items)) => items.iter().map(ToString::to_string).collect(),
        Some(other) => vec![other.to_string()],
    };
    slices.sort();
    slices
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
