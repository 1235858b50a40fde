//! Resolving in files that appends, merges and slips have damaged.
//!
//! The check here knows nothing of questions. Every piece of text that must survive carries a word
//! of its own, which starts with `KEEP`, and all that is asked is that none of those words is lost.

use super::resolving::NOW;
use crate::model::questions::Status;
use crate::resolve::{Context, Request, Texts, can_clear_pause, can_close, can_supersede, resolve};

const QUESTIONS: &str = "\
# Questions KEEP01

| Id | Status | Gate | Question | Answer |
| --- | --- | --- | --- | --- |
| Q-001 | answered | blocking | KEEP02? | KEEP03 |
| Q-002 | open | advisory | KEEP04? | KEEP05 |
| Q-003 | open | validating | KEEP06? | |

## q-1
status: answered
gate: blocking
question: KEEP07?
answered_at: 2026-03-02T11:45:00Z
answer: KEEP08
  and KEEP09
answered_by: human

## q-2
status: open
gate: blocking
question: KEEP10?
options: |
  1. KEEP11 (Recommended) — logic: KEEP12
  2. KEEP13
answered_at:
answer:

## q-3
status: dropped
gate: advisory
answer: KEEP14

## q-4
status: open
gate: advisory
question: KEEP15?
answer: KEEP16

## Notes
KEEP17
";

const STATE: &str = "\
# State KEEP21
- Phase: build
- Status: awaiting_human
- Active slice: KEEP22
- Next step: /rite-resolve q-2
- Risk: KEEP23

## Awaiting human
- qid: q-2
- gate: blocking
- AFK slices remaining: KEEP24

## Log
- 2026-03-04 build: KEEP25
- 2026-03-05 build: KEEP26
";

const IDS: [&str; 7] = ["q-1", "q-2", "q-3", "q-4", "Q-001", "Q-002", "Q-003"];
const MAX_DAMAGES: usize = 8;
const CONTEXT: Context = Context {
    slug: "beds",
    time: NOW,
};

/// Damages the two files as `choices` say, three bytes for each damage, and then tries to close
/// each question.
pub fn damaging(choices: &[u8]) {
    let texts = damaged_texts(choices);
    for id in IDS {
        let Ok(request) = Request::close(id, Status::Answered, "Yes") else {
            continue;
        };
        let after = resolve(&texts, &[request], CONTEXT).texts;
        assert_nothing_is_lost(&texts.questions, &after.questions, id);
        assert_nothing_is_lost(&texts.state, &after.state, id);
        assert_one_question_is_closed(&texts.questions, &after.questions, id);
    }
}

/// What is said of each question before there is an answer must be what happens to one. The files
/// are damaged as `choices` say, and perhaps by a fence that opens at a line and an indent.
pub fn foreseeing(choices: &[u8], fence: Option<(u8, u8)>) {
    let mut texts = damaged_texts(choices);
    if let Some((place, indent)) = fence {
        texts.questions = apply_damage(
            &texts.questions,
            Damage::OpenFence,
            place.into(),
            indent.into(),
        );
    }
    for id in IDS {
        if let Ok(request) = Request::close(id, Status::Answered, "Yes") {
            assert_refusals_are_foreseen(&texts, &request);
        }
    }
}

fn damaged_texts(choices: &[u8]) -> Texts {
    let mut texts = Texts {
        questions: QUESTIONS.into(),
        state: STATE.into(),
    };
    for &[kind, place, detail] in choices.as_chunks().0.iter().take(MAX_DAMAGES) {
        let text = if kind % 4 == 0 {
            &mut texts.state
        } else {
            &mut texts.questions
        };
        let damage = DAMAGES[usize::from(kind / 4) % DAMAGES.len()];
        *text = apply_damage(text, damage, place.into(), detail.into());
    }
    texts
}

/// One way in which a file gets damaged. Each starts at one line, and some cover a few more.
#[derive(Clone, Copy)]
enum Damage {
    /// As after an append to a file with no last newline.
    JoinWithNextLine,
    WrapLine,
    IndentLine,
    IndentLines,
    RepeatLines,
    DeleteLine,
    DeleteLines,
    MakeBold,
    Merge,
    OpenFence,
}

const DAMAGES: [Damage; 9] = [
    Damage::JoinWithNextLine,
    Damage::WrapLine,
    Damage::IndentLine,
    Damage::IndentLines,
    Damage::RepeatLines,
    Damage::DeleteLine,
    Damage::DeleteLines,
    Damage::MakeBold,
    Damage::Merge,
];

/// `place` picks the line. `detail` picks the rest, such as the number of lines or of spaces.
fn apply_damage(text: &str, damage: Damage, place: usize, detail: usize) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
    if lines.is_empty() {
        return text.into();
    }
    let start = place % lines.len();
    let end = lines.len().min(start + 1 + detail % 8);
    match damage {
        Damage::JoinWithNextLine => lines[start] = lines[start].trim_end().into(),
        Damage::WrapLine => wrap_at_space(&mut lines[start], detail),
        Damage::IndentLine => lines[start].insert_str(0, &" ".repeat(1 + detail % 4)),
        Damage::IndentLines => {
            for line in &mut lines[start..end] {
                line.insert_str(0, "  ");
            }
        }
        Damage::RepeatLines => lines[start] = lines[start..end].concat() + &lines[start],
        Damage::DeleteLine => lines[start].clear(),
        Damage::DeleteLines => lines[start..end].fill(String::new()),
        Damage::MakeBold => {
            let title = lines[start].trim_start_matches(['#', ' ']).trim_end();
            lines[start] = format!("**{title}**\n");
        }
        Damage::OpenFence => lines[start] += &format!("{}```\n", " ".repeat(detail % 3)),
        Damage::Merge => {
            let has_markers = detail.is_multiple_of(2);
            let merged = merge_two_versions(&lines[start..end].concat(), has_markers);
            lines.splice(start..end, [merged]);
        }
    }
    lines.concat()
}

fn wrap_at_space(line: &mut String, choice: usize) {
    let spaces: Vec<usize> = line.match_indices(' ').map(|(offset, _)| offset).collect();
    if !spaces.is_empty() {
        let offset = spaces[choice % spaces.len()];
        line.replace_range(offset..=offset, "\n");
    }
}

/// `ours` beside a version in which another branch has answered, with Git's markers or as a union
/// merge leaves it.
fn merge_two_versions(ours: &str, has_markers: bool) -> String {
    let theirs = ours
        .replace("status: open", "status: answered")
        .replace("answer:\n", "answer: KEEP30\n");
    if has_markers {
        format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")
    } else {
        format!("{ours}{theirs}")
    }
}

fn assert_refusals_are_foreseen(texts: &Texts, closing: &Request) {
    let id = &closing.id;
    let superseding = Request {
        supersedes: true,
        ..closing.clone()
    };
    for (foreseen, request) in [
        (can_close(texts, id), closing.clone()),
        (can_supersede(texts, id), superseding),
        (can_clear_pause(texts, id), Request::clear_pause(id)),
    ] {
        let refusal = resolve(texts, &[request], CONTEXT).refusal;
        assert_eq!(
            foreseen.err(),
            refusal,
            "{id} in\n{}\n{}",
            texts.questions,
            texts.state
        );
    }
}

fn assert_nothing_is_lost(before: &str, after: &str, id: &str) {
    for (start, _) in before.match_indices("KEEP") {
        let word = &before[start..start + "KEEP00".len()];
        let line = before[..start].rsplit('\n').next().unwrap_or_default();
        if is_replaceable_value(line) || is_part_of_pause(before, start) {
            continue;
        }
        assert!(
            after.contains(word),
            "closing {id} loses {word}:\n{before}\n\nbecame\n\n{after}"
        );
    }
}

/// Whether damage has made the text after `line_start` the value of a field that a resolve is there
/// to replace.
fn is_replaceable_value(line_start: &str) -> bool {
    let Some((key, value)) = line_start.split_once(':') else {
        return false;
    };
    let key = key.trim_matches(|c: char| !c.is_alphabetic());
    ["answered_at", "answered_by", "Status", "Next step"].contains(&key) && !value.contains(':')
}

/// Whether damage has left the text at `offset` inside a pause, and neither a field of the cursor
/// nor a log entry.
fn is_part_of_pause(text: &str, offset: usize) -> bool {
    let line_start = text[..offset].rsplit('\n').next().unwrap_or_default();
    let is_whole_line = ["- AFK slices remaining:", "- 2026-"]
        .iter()
        .any(|start| line_start.starts_with(start));
    let section = text[..offset].rsplit("\n## ").next().unwrap_or_default();
    section.contains("Awaiting human") && !is_whole_line
}

/// One answer must never go to two questions, nor take the place of a recorded one.
fn assert_one_question_is_closed(before: &str, after: &str, id: &str) {
    let mut questions_in_block = 0;
    for line in after.lines() {
        if line.contains("q-") || line.starts_with("## ") {
            questions_in_block = 0;
        }
        if line.starts_with("question:") {
            questions_in_block += 1;
        }
        assert!(
            questions_in_block <= 1 || line != "answer: Yes",
            "closing {id} answers another question:\n{before}\n\nbecame\n\n{after}"
        );
    }
    let recorded = "status: answered\ngate: blocking\nquestion: KEEP07?\n\
                    answered_at: 2026-03-02T11:45:00Z\nanswer: KEEP08\n";
    if before.contains(&format!("\n{recorded}")) {
        assert!(
            after.contains(recorded),
            "closing {id} changes a decision:\n{before}\n\nbecame\n\n{after}"
        );
    }
}
