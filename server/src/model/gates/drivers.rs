//! Test drivers: the scripts that run tests. Each must be run by a gate, or be waived.

use std::collections::HashMap;

use super::{Gate, directory};
use crate::markdown::Scan;
use crate::model::ids::{self, Family, Id};
use crate::model::tasks::all_allowed_paths;
use crate::text::contains_any;

pub const WAIVER: &str = "Driver waiver";
const EXTENSIONS: [&str; 5] = [".sh", ".bash", ".py", ".mjs", ".js"];
/// No path is longer, so no more of a command need be compared with one.
const MAX_PATH_BYTES: usize = 4096;

/// Whether `path` is a script under a `scripts` folder, with `test` or `tests` in its name.
pub fn is_driver(path: &str) -> bool {
    let Some((folders, name)) = path.rsplit_once('/') else {
        return false;
    };
    let mut words = name.split(['-', '_', '.']);
    folders.split('/').any(|folder| folder == "scripts")
        && EXTENSIONS.iter().any(|end| name.ends_with(end))
        && words.any(|word| word == "test" || word == "tests")
}

/// The places in the gates' commands at which a path may start.
pub struct Commands<'a> {
    /// For each working directory, the sorted texts from each such place on. The root, which is
    /// empty, has those of all the gates.
    tails_by_directory: HashMap<String, Vec<&'a [u8]>>,
}

impl<'a> Commands<'a> {
    pub fn new(gates: &[Gate<'a>]) -> Self {
        let mut tails_by_directory: HashMap<String, Vec<&[u8]>> = HashMap::new();
        for gate in gates {
            let tails = tails(gate.check.as_bytes());
            let cwd = directory(gate.cwd);
            if !cwd.is_empty() {
                tails_by_directory.entry(cwd).or_default().extend(&tails);
            }
            let root = tails_by_directory.entry(String::new()).or_default();
            root.extend(tails);
        }
        for tails in tails_by_directory.values_mut() {
            tails.sort_unstable();
        }
        Self { tails_by_directory }
    }

    /// Whether a command names `path`, from the project's folder or from its own directory.
    pub fn run(&self, path: &str) -> bool {
        if path.len() > MAX_PATH_BYTES {
            return false;
        }
        let mut slashes = path.match_indices('/').map(|(slash, _)| slash);
        self.name("", path) || slashes.any(|slash| self.name(&path[..slash], &path[slash + 1..]))
    }

    fn name(&self, cwd: &str, path: &str) -> bool {
        let Some(tails) = self.tails_by_directory.get(cwd) else {
            return false;
        };
        // If any tail starts with the path, the first one from there on does.
        let index = tails.partition_point(|tail| *tail < path.as_bytes());
        tails
            .get(index)
            .is_some_and(|tail| tail.starts_with(path.as_bytes()))
    }
}

fn tails(command: &[u8]) -> Vec<&[u8]> {
    let mut tails = Vec::new();
    for start in 0..command.len() {
        if matches!(
            command[..start],
            [] | [.., b' ' | b'\t' | b'"' | b'\'' | b'='] | [.., b'.', b'/']
        ) {
            tails.push(&command[start..command.len().min(start + MAX_PATH_BYTES)]);
        }
    }
    tails
}

/// A line such as `Driver waiver: scripts/test.sh — DEC-002 it needs a printer`.
#[derive(Clone, Copy, Debug)]
pub struct Waiver<'a> {
    pub line: &'a str,
    /// The decision and where it is written. None unless a reason follows it.
    pub decision: Option<(Id, &'a str)>,
}

/// The last waiver for each path in `gates.md`.
pub fn waivers<'a>(scan: &Scan<'a>) -> HashMap<&'a str, Waiver<'a>> {
    let mut waivers = HashMap::new();
    for line in scan.unfenced() {
        let Some(value) = line
            .strip_prefix(WAIVER)
            .and_then(|rest| rest.strip_prefix(':'))
        else {
            continue;
        };
        let value = value.trim();
        let (path, rest) = match value.strip_prefix('`') {
            Some(quoted) => quoted.split_once('`').unwrap_or((quoted, "")),
            None => value.split_once([' ', '\t']).unwrap_or((value, "")),
        };
        let waiver = Waiver {
            line: line.trim_end(),
            decision: decision_with_reason(rest),
        };
        waivers.insert(path.strip_prefix("./").unwrap_or(path), waiver);
    }
    waivers
}

fn decision_with_reason(text: &str) -> Option<(Id, &str)> {
    let mention = ids::scan(text).find(|mention| mention.id.family == Family::Decision)?;
    let reason = text[mention.span.end..].strip_prefix([' ', '\t', ':', ',', '.', ';'])?;
    if reason.trim().is_empty() {
        return None;
    }
    Some((mention.id, mention.span.slice(text)))
}

/// The drivers in the allowlists of `tasks.md`.
pub fn planned_drivers<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    if !contains_any(scan.text(), &["scripts/"]) {
        return Vec::new();
    }
    all_allowed_paths(scan)
        .filter(|path| is_driver(path))
        .collect()
}
