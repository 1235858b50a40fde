//! Headings, rows and ids: whether the engine finds each question, and finds it once.

use super::message::display_name;
use crate::model::questions::{Block, Question, Questions};
use crate::rules::Finding;
use crate::rules::catalog::{
    DUPLICATE_QUESTION, INVALID_QUESTION_STATUS, MERGED_QUESTIONS, UNREAD_FIELD,
};
use crate::rules::finding::report_problems;
use crate::text::excerpt;
use crate::workspace::Parsed;

/// Reports what belongs to no question, because the engine finds none there.
pub(super) fn check_file(file: Parsed<Questions>, findings: &mut Vec<Finding>) {
    findings.extend(lone_cr(file));
    for miss in &file.unread_rows {
        findings.push(Finding::from_near_miss(&UNREAD_FIELD, file.document, miss));
    }
    for status_line in &file.without_heading {
        let at = file.at(status_line);
        let problem =
            "the engine does not read this as a question: there is no heading with an id above it";
        let help = "write `## ` and its id above it";
        findings.push(Finding::new(&UNREAD_FIELD, at, problem, help));
    }
}

pub(super) fn check_question(
    file: Parsed<Questions>,
    question: &Question,
    findings: &mut Vec<Finding>,
) {
    if let Some(block) = &question.block {
        findings.extend(damaged_heading(file, block));
        let unread = block.unread_fields(file.document.text());
        report_problems(&UNREAD_FIELD, file.document, &unread, findings);
    }
    for repeat in &question.repeats {
        findings.push(duplicate_question(file, question, repeat));
    }
}

/// A file with only CR line endings is `unreadable-file`. This finds one to which an agent has
/// since appended lines that end in LF.
fn lone_cr(file: Parsed<Questions>) -> Option<Finding> {
    let text = file.document.text();
    let hides_question =
        memchr::memchr_iter(b'\r', text.as_bytes()).any(|cr| starts_question(&text[cr + 1..]));
    if !hides_question {
        return None;
    }
    let at = file.document.first_line();
    let problem =
        "lines of questions.md end in a lone CR, so the engine misses the questions on them";
    let help = "save it with LF or CRLF line endings";
    Some(Finding::new(&INVALID_QUESTION_STATUS, at, problem, help))
}

fn starts_question(line: &str) -> bool {
    line.starts_with("## ") || line.starts_with("status:") || line.starts_with('|')
}

/// A block whose second question has lost its heading, or a row with another appended to its line.
pub(super) fn two_questions_in_one(
    file: Parsed<Questions>,
    question: &Question,
) -> Option<Finding> {
    let finding = if let Some(block) = &question.block
        && let Some(line) = block.headless_question
    {
        let name = display_name(question);
        let problem = format!("a second question starts here, inside the block of {name}");
        let help = "give it its `## ID` heading back, or remove the repeated fields";
        Finding::new(&MERGED_QUESTIONS, file.at(line.trim()), problem, help)
    } else {
        let second_id = question.row.as_ref()?.glued_row()?;
        let name = display_name(question);
        let problem = format!("a second question starts here, on the row of {name}");
        let help = "put each row on a line of its own";
        Finding::new(&MERGED_QUESTIONS, file.at(second_id), problem, help)
    };
    Some(finding.with_related(file.at(question.anchor()), "the first question"))
}

/// A heading that the engine misses. It is an error if the fields below it then count for the
/// question above.
fn damaged_heading(file: Parsed<Questions>, block: &Block) -> Option<Finding> {
    let miss = block.near_miss.as_ref()?;
    let Some(id_above) = block.merged_into else {
        return Some(Finding::from_near_miss(&UNREAD_FIELD, file.document, miss));
    };
    let id = excerpt(block.id);
    let mut finding = Finding::from_near_miss(&MERGED_QUESTIONS, file.document, miss);
    finding.problem = format!(
        "the engine does not read this as a heading, so it takes {id} and {} for one question",
        excerpt(id_above)
    );
    finding.help = format!("write `## {id}` on a line of its own");
    Some(finding.with_related(file.at(id_above), "the first question"))
}

fn duplicate_question(file: Parsed<Questions>, question: &Question, repeat: &str) -> Finding {
    let at = file.at(repeat);
    let line = file.document.line_around(at.span.start);
    let is_row = line
        .slice(file.document.text())
        .trim_start()
        .starts_with('|');
    // A question may have both a block and a row. A second row clashes with the first row.
    let first_use = match &question.row {
        Some(row) if is_row => row.id,
        _ => question.anchor(),
    };
    let name = display_name(question);
    let problem = format!("{name} is already the id of another question");
    let help = "give the newer question the next free id; until then neither can be resolved";
    Finding::new(&DUPLICATE_QUESTION, at, problem, help)
        .with_related(file.at(first_use), "first used here")
}
