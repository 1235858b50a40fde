//! `dispatch.json`, the engine's record of the reviewers and other helpers that the agent sent out.
//!
//! They go out in waves. A seal needs every wave to be over, and at least one reviewer.

mod waves;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use self::waves::{ABANDONED, COMPLETE, Role, WRITER_HELP, Wave, read_waves};
use super::ParseProblem;
use crate::text::excerpt;

#[derive(Debug, Default)]
pub struct Dispatch<'a> {
    /// What keeps the seal from passing.
    pub problems: Vec<ParseProblem<'a>>,
}

/// A wave's subject, and a role. An abandoned role is replaced by a run of the same task.
type Task<'a> = (usize, &'a str);

impl<'a> Dispatch<'a> {
    pub fn parse(text: &'a str) -> Self {
        let problems = match read_waves(text) {
            Ok(waves) => unsettled(text, &waves),
            Err(problem) => vec![*problem],
        };
        Self { problems }
    }
}

fn unsettled<'a>(text: &'a str, waves: &[Wave<'a>]) -> Vec<ParseProblem<'a>> {
    let mut problems = Vec::new();
    let mut roles = waves.iter().flat_map(|wave| &wave.roles);
    if !roles.any(is_reviewer) {
        let message = "no reviewer was ever dispatched";
        problems.push(ParseProblem::in_file(text, message, "run /rite-review"));
    }
    let completed = completed_runs(waves);
    for wave in waves {
        if let Some(problem) = wave.malformation() {
            problems.push(problem);
        } else if wave.state == COMPLETE {
            for role in wave.roles.iter().filter(|role| !role.has_returned) {
                let name = excerpt(&role.name);
                let message = format!("the wave is complete, but {name} has not returned");
                problems.push(ParseProblem::new(role.key, message, WRITER_HELP));
            }
        } else if wave.state == ABANDONED {
            check_abandoned(wave, &completed, &mut problems);
        } else {
            let name = excerpt(wave.key);
            let message = format!("the wave {name} is neither complete nor abandoned");
            let help = "wait for its roles to return, or have the agent abandon it";
            problems.push(ParseProblem::new(wave.key, message, help));
        }
    }
    problems
}

fn check_abandoned<'a>(
    wave: &Wave<'a>,
    completed: &HashMap<Task, Vec<&Role>>,
    problems: &mut Vec<ParseProblem<'a>>,
) {
    const RELEASE: &str = "once it has stopped, confirm that with \
                           `devrites-engine dispatch abandon --release`";
    let is_writer = wave.has_claim || wave.roles.iter().any(|role| role.name.contains("wright"));
    let has_stopped = wave.terminal_at.is_some();
    for role in &wave.roles {
        let name = excerpt(&role.name);
        // It may still be changing files, so another run does not help.
        if is_writer && !has_stopped && !role.has_returned {
            let message = format!("{name} was abandoned in a wave that writes, and may still run");
            problems.push(ParseProblem::new(role.key, message, RELEASE));
            continue;
        }
        let is_needed = is_reviewer(role) || base_name(role) == "proof-runner";
        if !is_needed && (has_stopped || is_writer) {
            continue;
        }
        let runs = completed.get(&(wave.subject, role.name.as_str()));
        if is_replaced(wave, role, runs.map_or(&[], Vec::as_slice)) {
            continue;
        }
        let message = format!("{name} was abandoned, and never ran again for the same slices");
        let help = if is_needed {
            "have the agent dispatch it again".to_owned()
        } else {
            format!("have the agent dispatch it again; or, {RELEASE}")
        };
        problems.push(ParseProblem::new(role.key, message, help));
    }
}

/// Whether one of the completed `runs` of the same task started after `role` was given up.
fn is_replaced(wave: &Wave, role: &Role, runs: &[&Role]) -> bool {
    let last_seen: Option<Timestamp> = role.started.max(role.returned_at);
    let given_up = wave.abandoned_at.or(last_seen);
    if given_up.is_none() || given_up < last_seen {
        return false;
    }
    runs.iter()
        .any(|run| run.handle != role.handle && run.started > given_up)
}

/// The latest runs of each task in a complete wave. Two with different handles are enough, since an
/// abandoned run can share its handle with only one of them.
fn completed_runs<'w, 'a>(waves: &'w [Wave<'a>]) -> HashMap<Task<'w>, Vec<&'w Role<'a>>> {
    let mut runs_by_task: HashMap<Task, Vec<&Role>> = HashMap::new();
    for wave in waves.iter().filter(|wave| wave.state == COMPLETE) {
        for role in &wave.roles {
            let runs = runs_by_task.entry((wave.subject, &role.name)).or_default();
            runs.push(role);
            runs.sort_by_key(|run| std::cmp::Reverse(run.started));
            let mut handles = HashSet::new();
            runs.retain(|run| handles.insert(&run.handle));
            runs.truncate(2);
        }
    }
    runs_by_task
}

/// `code-reviewer` for `devrites-code-reviewer.2`.
fn base_name<'r>(role: &'r Role) -> &'r str {
    let name = role.name.strip_prefix("devrites-").unwrap_or(&role.name);
    name.split('.').next().unwrap_or(name)
}

fn is_reviewer(role: &Role) -> bool {
    let name = base_name(role);
    name.ends_with("-reviewer") || name.ends_with("-auditor") || name == "test-analyst"
}
