//! Resolving in files that appends, merges and slips have damaged.
//!
//! The check here knows nothing of questions. Every piece of text that must survive carries a word of its own, which
//! starts with `KEEP`, and all that is asked is that none of those words is lost.

use super::TIME;
use crate::model::questions::Status;
use crate::resolve::{Context, Request, Texts, resolve};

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

/// Damages the two files as `choices` say, three bytes for each damage, and then tries to close each question.
pub fn damaging(choices: &[u8]) {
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
        *text = damage(text, kind / 4, place.into(), detail.into());
    }
    for id in IDS {
        let Ok(request) = Request::close(id, Status::Answered, "Yes") else {
            continue;
        };
        let after = resolve(
            &texts,
            &[request],
            Context {
                slug: "beds",
                time: TIME,
            },
        )
        .texts;
        assert_nothing_is_lost(&texts.questions, &after.questions, id);
        assert_nothing_is_lost(&texts.state, &after.state, id);
        assert_one_question_is_closed(&texts.questions, &after.questions, id);
    }
}

fn damage(text: &str, kind: u8, place: usize, detail: usize) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
    if lines.is_empty() {
        return text.into();
    }
    let at = place % lines.len();
    let end = lines.len().min(at + 1 + detail % 8);
    match kind % 9 {
        // An append to a file with no last newline.
        0 => lines[at] = lines[at].trim_end().into(),
        1 => {
            let blanks: Vec<usize> = lines[at]
                .match_indices(' ')
                .map(|(offset, _)| offset)
                .collect();
            if let Some(&blank) = blanks.get(detail % blanks.len().max(1)) {
                lines[at].replace_range(blank..=blank, "\n");
            }
        }
        2 => lines[at].insert_str(0, &" ".repeat(1 + detail % 4)),
        3 => lines[at..end]
            .iter_mut()
            .for_each(|line| line.insert_str(0, "  ")),
        4 => lines[at] = lines[at..end].concat() + &lines[at],
        5 => lines[at].clear(),
        6 => lines[at..end].fill(String::new()),
        7 => {
            lines[at] = format!(
                "**{}**\n",
                lines[at].trim_start_matches(['#', ' ']).trim_end()
            )
        }
        _ => {
            let merged = merge_two_versions(&lines[at..end].concat(), detail % 2 == 0);
            lines.splice(at..end, [merged]);
        }
    }
    lines.concat()
}

/// `ours` beside a version in which another branch has answered, with Git's markers or as a union merge leaves it.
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

/// Whether damage has made the text after `line_start` the value of a field that a resolve is there to replace.
fn is_replaceable_value(line_start: &str) -> bool {
    let Some((key, value)) = line_start.split_once(':') else {
        return false;
    };
    let key = key.trim_matches(|c: char| !c.is_alphabetic());
    ["answered_at", "answered_by", "Status", "Next step"].contains(&key) && !value.contains(':')
}

/// Whether damage has left the text at `offset` inside a pause, and neither a field of the cursor nor a log entry.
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
    let mut asked = 0;
    for line in after.lines() {
        if line.contains("q-") || line.starts_with("## ") {
            asked = 0;
        }
        asked += usize::from(line.starts_with("question:"));
        assert!(
            asked <= 1 || line != "answer: Yes",
            "closing {id} answers another question:\n{before}\n\nbecame\n\n{after}"
        );
    }
    let recorded = "status: answered\ngate: blocking\nquestion: KEEP07?\nanswered_at: 2026-03-02T11:45:00Z\nanswer: KEEP08\n";
    if before.contains(&format!("\n{recorded}")) {
        assert!(
            after.contains(recorded),
            "closing {id} changes a decision:\n{before}\n\nbecame\n\n{after}"
        );
    }
}
