//! The grammar in which current engines want the cursor's next action.

use super::Phase;
use super::{Key, State};
use crate::text::{excerpt, is_digits};

const COMMAND_PREFIXES: [&str; 3] = ["/rite-", "$rite-", "/skill:rite-"];
pub(super) const WRAPPERS: [char; 13] = [
    '"', '\'', '`', '(', ')', '[', ']', '{', '}', ',', '.', ';', ':',
];
/// What parts the command from a remark.
pub(super) const DASH: &str = "—";
const PLAN_MODES: [&str; 8] = [
    "decompose",
    "reslice",
    "repair",
    "reorder",
    "split",
    "unblock",
    "course-correct",
    "revise",
];
const TEMPER_MODES: [&str; 4] = ["expand", "selective", "hold-rigor", "reduce-to-MVP"];
/// Words that add nothing before a command. Others might, as in "do not run".
const FILLER_WORDS: [&str; 16] = [
    "", "-", DASH, "carry", "continue", "go", "next", "now", "on", "proceed", "resume", "run",
    "then", "to", "use", "with",
];

/// Why a current engine would not run a next action.
#[derive(Debug)]
pub struct Rejection {
    pub cause: String,
    /// The action in the right form, where it is plain what was meant.
    pub corrected: Option<String>,
}

/// The workspace whose action is judged.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub slug: &'a str,
    /// In a sequence, `/rite-spec` may name the successor.
    pub is_in_sequence: bool,
}

impl<'a> Owner<'a> {
    pub fn new(slug: &'a str, state: &State) -> Self {
        let sequence_keys = [
            Key::SequenceParent,
            Key::SequencePosition,
            Key::SequenceRemaining,
        ];
        Self {
            slug,
            is_in_sequence: sequence_keys.iter().any(|&key| state.get(key).is_some()),
        }
    }
}

/// None if the engine accepts `action`.
pub fn find_rejection(action: &str, owner: Owner) -> Option<Rejection> {
    let words: Vec<&str> = action.split_whitespace().collect();
    let position = words.iter().position(|word| is_command(word))?;
    let command = words[position].trim_matches(WRAPPERS);
    let phase = judged_phase(command)?;
    let rest = &words[position + 1..];
    let has_second_command = rest.iter().any(|word| is_command(word));

    let cause = if words[0] != command {
        format!(
            "it does not start with the bare command `{}`",
            excerpt(command)
        )
    } else if has_second_command {
        "it names a second command".to_owned()
    } else {
        let word = invalid_argument(phase, rest, owner)?;
        format!("`{}` does not take `{}`", excerpt(command), excerpt(word))
    };
    let corrected = if !has_second_command && words[..position].iter().all(|word| is_filler(word)) {
        corrected_action(phase, command, rest, owner)
    } else {
        None
    };
    Some(Rejection { cause, corrected })
}

fn is_command(word: &str) -> bool {
    verb(word.trim_matches(WRAPPERS)).is_some()
}

fn verb(command: &str) -> Option<&str> {
    COMMAND_PREFIXES
        .iter()
        .find_map(|prefix| command.strip_prefix(prefix))
}

/// The phase that `command` runs, unless the engine takes any text around it.
fn judged_phase(command: &str) -> Option<Phase> {
    let verb = verb(command)?;
    let phase = Phase::all().find(|phase| phase.name() == verb)?;
    match phase {
        Phase::Frame | Phase::Ship | Phase::Done => None,
        _ => Some(phase),
    }
}

pub(super) fn is_filler(word: &str) -> bool {
    FILLER_WORDS.contains(&word.trim_matches(WRAPPERS).to_lowercase().as_str())
}

/// The first of the words after a command that it does not take.
fn invalid_argument<'a>(phase: Phase, words: &[&'a str], owner: Owner) -> Option<&'a str> {
    let mut positional = Vec::new();
    let mut arguments = words.iter().copied().take_while(|word| *word != DASH);
    while let Some(word) = arguments.next() {
        if !word.starts_with('-') {
            positional.push(word);
            continue;
        }
        let is_valid = match (word, phase) {
            ("--full", Phase::Vet | Phase::Review | Phase::Seal)
            | ("--cross-model", Phase::Vet)
            | ("--lookahead", Phase::Spec) => true,
            ("--parallel", Phase::Build) => arguments.next().is_some_and(is_parallel_count),
            ("--mode", Phase::Temper) => arguments
                .next()
                .is_some_and(|mode| TEMPER_MODES.contains(&mode)),
            _ => false,
        };
        if !is_valid {
            return Some(word);
        }
    }
    let valid_count = match (phase, &positional[..]) {
        (Phase::Build | Phase::Polish, _) => positional.len(),
        (Phase::Review, ["feature", ..]) => 1,
        (Phase::Review, ["slice", slice, ..]) if is_slice(slice) => 2,
        (Phase::Review, _) => 0,
        (Phase::Plan, [mode, slug, ..]) if PLAN_MODES.contains(mode) && *slug == owner.slug => 2,
        (Phase::Plan, [mode, ..]) if PLAN_MODES.contains(mode) => 1,
        (Phase::Spec, [_successor, ..]) if owner.is_in_sequence => 1,
        (_, [slug, ..]) if *slug == owner.slug => 1,
        _ => 0,
    };
    positional.get(valid_count).copied()
}

fn is_parallel_count(word: &str) -> bool {
    matches!(word.parse::<u8>(), Ok(1..=10))
}

fn is_slice(word: &str) -> bool {
    is_digits(word.strip_prefix("SLICE-").unwrap_or(word))
}

/// `command` and its arguments without marks around them, and then any remark after a dash.
fn corrected_action(phase: Phase, command: &str, rest: &[&str], owner: Owner) -> Option<String> {
    let starts_remark =
        |word: &&str| matches!(*word, DASH | "–" | "-" | "--") || word.starts_with('(');
    let argument_count = rest.iter().position(starts_remark).unwrap_or(rest.len());
    let (arguments, mut remark) = rest.split_at(argument_count);

    let mut words = vec![command];
    for argument in arguments {
        words.push(argument.trim_matches(WRAPPERS));
    }
    words.retain(|word| !word.is_empty());
    if invalid_argument(phase, &words[1..], owner).is_some() {
        return None;
    }
    if remark.first().is_some_and(|word| !word.starts_with('(')) {
        remark = &remark[1..];
    }
    if !remark.is_empty() {
        words.push(DASH);
        words.extend(remark);
    }
    Some(words.join(" "))
}
