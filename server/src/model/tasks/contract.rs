//! What a slice must say before a current engine lets it be built.

use std::collections::HashSet;

use super::syntax::{ALLOWLIST, LIKELY_TOUCHED, field_value, header_id, paths};
use crate::markdown::{Field, Scan, section_title};
use crate::model::ids::is_word_byte;
use crate::model::spec::criterion_tokens;
use crate::model::{ParseProblem, relative_path};
use crate::text::{Span, excerpt, listed, words};

const GOAL_KEYS: [&str; 1] = ["Goal"];
const BUILT_WORDS: [&str; 4] = ["built", "done", "complete", "completed"];
const PROOF_KEYS: [&str; 3] = ["Tests/proof", "Tests", "Proof"];
/// No id is longer. The limit keeps a spec's prefixes linear in its size.
const MAX_ID_BYTES: usize = 16;

/// The files in which a project names its dependencies.
const DEPENDENCY_FILES: [&str; 16] = [
    "go.mod",
    "go.sum",
    "Cargo.toml",
    "Cargo.lock",
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "bun.lockb",
    "pyproject.toml",
    "uv.lock",
    "poetry.lock",
    "Pipfile",
    "Pipfile.lock",
];

/// A slice's lines, from its header to the next `##` heading.
pub(super) struct SliceBlock<'a> {
    pub id: &'a str,
    text: &'a str,
    pub unfenced: Vec<&'a str>,
}

/// What `tasks.md` alone tells of a slice's contract.
#[derive(Debug)]
pub struct Contract<'a> {
    pub id: &'a str,
    missing_fields: Vec<ParseProblem<'a>>,
    /// Each criterion that it names, once.
    criteria: Vec<&'a str>,
    wrong_paths: Vec<ParseProblem<'a>>,
}

impl<'a> Contract<'a> {
    pub fn problems(&self, known: &KnownCriteria) -> Vec<ParseProblem<'a>> {
        let mut problems = self.missing_fields.clone();
        for id in self.criteria.iter().filter(|id| !known.0.contains(*id)) {
            let message = format!("spec.md has no {}", excerpt(id));
            let help = "correct the id, or define it there";
            problems.push(ParseProblem::new(id, message, help));
        }
        problems.extend_from_slice(&self.wrong_paths);
        problems
    }
}

/// The criteria that a slice may name: whatever is part of the spec's text. So `AC-00` passes if
/// the spec has `AC-001`, as it does in the engine.
pub struct KnownCriteria<'a>(HashSet<&'a str>);

impl<'a> KnownCriteria<'a> {
    pub fn read(spec: &Scan<'a>) -> Self {
        let mut prefixes = HashSet::new();
        for id in criterion_tokens(spec.text()) {
            for length in "AC-0".len()..=id.len().min(MAX_ID_BYTES) {
                prefixes.insert(&id[..length]);
            }
        }
        Self(prefixes)
    }
}

/// The contract of each slice that is not put off.
pub fn contracts<'a>(tasks: &Scan<'a>) -> Vec<Contract<'a>> {
    let mut contracts = Vec::new();
    for slice in slice_blocks(tasks) {
        if !slice.is_deferred() {
            contracts.push(slice.contract());
        }
    }
    contracts
}

/// The id of each slice that will write one of the project's dependency files, and the first such
/// file.
pub fn dependency_changes<'a>(tasks: &Scan<'a>) -> Vec<(&'a str, &'a str)> {
    let mut changes = Vec::new();
    for slice in slice_blocks(tasks) {
        if let Some(file) = slice.dependency_file() {
            changes.push((slice.id, file));
        }
    }
    changes
}

/// What a slice says of its own progress.
#[derive(Debug)]
pub struct SliceStatus<'a> {
    pub id: &'a str,
    pub says_it_is_built: bool,
    pub is_deferred: bool,
}

pub fn slice_statuses<'a>(tasks: &Scan<'a>) -> Vec<SliceStatus<'a>> {
    let mut statuses = Vec::new();
    for slice in slice_blocks(tasks) {
        statuses.push(SliceStatus {
            id: slice.id,
            says_it_is_built: slice.says_it_is_built(),
            is_deferred: slice.is_deferred(),
        });
    }
    statuses
}

pub(super) fn slice_blocks<'a>(tasks: &Scan<'a>) -> Vec<SliceBlock<'a>> {
    let text = tasks.text();
    let mut blocks = Vec::new();
    let mut open: Option<SliceBlock> = None;
    for line in tasks.unfenced() {
        if section_title(line).is_some() {
            if let Some(mut block) = open.take() {
                block.text = &block.text[..Span::locate(line, block.text).start];
                blocks.push(block);
            }
            open = header_id(line).map(|id| SliceBlock {
                id,
                text: &text[Span::locate(line, text).start..],
                unfenced: Vec::new(),
            });
        }
        if let Some(block) = &mut open {
            block.unfenced.push(line);
        }
    }
    blocks.extend(open);
    blocks
}

impl<'a> SliceBlock<'a> {
    /// Whether the slice is put off, which it says with `Satisfies: none`.
    fn is_deferred(&self) -> bool {
        let value = self.field("Satisfies");
        value.is_some_and(|value| value.eq_ignore_ascii_case("none"))
    }

    /// Whether it has `Status: built`, as older agents write. The engine does not read that.
    fn says_it_is_built(&self) -> bool {
        let status = self.field("Status").and_then(|it| words(it).next());
        status.is_some_and(|word| BUILT_WORDS.contains(&word.to_lowercase().as_str()))
    }

    /// The first of the project's dependency files that the slice says it will write.
    fn dependency_file(&self) -> Option<&'a str> {
        for line in self.text.lines() {
            let line = line.trim_start_matches([' ', '\t', '-', '*']);
            let value = field_value(line, ALLOWLIST).or_else(|| field_value(line, LIKELY_TOUCHED));
            for path in paths(value.unwrap_or_default()) {
                let name = path.rsplit('/').next().unwrap_or(path);
                if DEPENDENCY_FILES.contains(&name) {
                    return Some(path);
                }
            }
        }
        None
    }

    fn contract(&self) -> Contract<'a> {
        let mut contract = Contract {
            id: self.id,
            missing_fields: Vec::new(),
            criteria: Vec::new(),
            wrong_paths: Vec::new(),
        };
        self.check_required(&mut contract.missing_fields);
        let mut seen = HashSet::new();
        for id in criterion_tokens(self.text) {
            let before = self.text.as_bytes()[..Span::locate(id, self.text).start].last();
            if !before.is_some_and(is_word_byte) && seen.insert(id) {
                contract.criteria.push(id);
            }
        }
        self.check_paths(&mut contract.wrong_paths);
        contract
    }

    /// The value of the first line with `key`.
    fn field(&self, key: &str) -> Option<&'a str> {
        self.unfenced.iter().find_map(|line| field_value(line, key))
    }

    fn check_required(&self, problems: &mut Vec<ParseProblem<'a>>) {
        let mut missing = Vec::new();
        for keys in [&GOAL_KEYS[..], &PROOF_KEYS, &[ALLOWLIST]] {
            if keys.iter().any(|key| self.is_filled(key)) {
                continue;
            }
            match self.near_miss(keys) {
                Some(problem) => problems.push(problem),
                None => missing.push(format!("`{}:`", keys[0])),
            }
        }
        if criterion_tokens(self.text).next().is_none() {
            missing.push("an `AC-` id".into());
        }
        if !missing.is_empty() {
            let message = format!("{} lacks {}", excerpt(self.id), listed(missing));
            let help = "give each its value on the same line, or put the slice off with \
                        `Satisfies: none`";
            problems.push(ParseProblem::new(self.id, message, help));
        }
    }

    fn is_filled(&self, key: &str) -> bool {
        let value = self.field(key).unwrap_or_default();
        if key == ALLOWLIST {
            paths(value).next().is_some()
        } else {
            !value.is_empty()
        }
    }

    /// The problem of a line such as `- **Goal:** text`, which was meant to have one of `keys`.
    fn near_miss(&self, keys: &[&str]) -> Option<ParseProblem<'a>> {
        // The first line with the key wins even if it is empty, so a respelt line might not count.
        if keys.iter().any(|key| self.field(key).is_some()) {
            return None;
        }
        for line in &self.unfenced {
            if let Some(field) = Field::parse(line)
                && let Some(key) = keys.iter().find(|key| key.eq_ignore_ascii_case(field.key))
                && !field.value.is_empty()
            {
                let cause = "the key must start the line, with no bullet or emphasis";
                let respelt = format!("{key}: {}", field.value);
                return Some(ParseProblem::near_miss(line, "a field", cause, respelt));
            }
        }
        None
    }

    fn check_paths(&self, problems: &mut Vec<ParseProblem<'a>>) {
        let allowlist = self.field(ALLOWLIST).unwrap_or_default();
        let mut allowed = HashSet::new();
        for path in paths(allowlist) {
            let cleaned = relative_path::cleaned(path);
            let cause = match path_problem(path, &cleaned) {
                None if allowed.contains(&cleaned) => Some("is listed twice"),
                cause => cause,
            };
            if let Some(cause) = cause {
                let message = format!("`{}` {cause}", excerpt(path));
                let help = "list each file once, by its path from the project's folder";
                problems.push(ParseProblem::new(path, message, help));
            }
            allowed.insert(cleaned);
        }
        if allowed.is_empty() {
            return;
        }
        for path in paths(self.field(LIKELY_TOUCHED).unwrap_or_default()) {
            if !allowed.contains(&relative_path::cleaned(path)) {
                let message = format!("`{}` is not in the slice's allowlist", excerpt(path));
                let problem = ParseProblem::new(path, message, "add it there, or remove it here");
                problems.push(problem.related(allowlist, "the allowlist"));
            }
        }
    }
}

/// Why `path` may not stand in an allowlist.
fn path_problem(path: &str, cleaned: &str) -> Option<&'static str> {
    if relative_path::may_escape(path) {
        Some("may lead out of the project")
    } else if path.ends_with('/') {
        Some("is a folder")
    } else if path.contains(['*', '?', '[', ']', '{', '}']) {
        Some("is a pattern")
    } else if matches!(cleaned.split('/').next(), Some(".devrites" | "devrites")) {
        Some("is among DevRites' own files")
    } else {
        None
    }
}
