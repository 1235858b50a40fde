//! Which lines of `questions.md` may change: a few fields and cells of the open questions that are
//! being closed.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::compare::{Survivor, cells, find_survivors, lines_of};
use crate::markdown::{Field, Line, indent, section_title, unwrap_markup};
use crate::model::artifact::QUESTIONS;
use crate::model::question_id::{decorated_id, id_in_title, leading_id};
use crate::resolve::questions::DRAFT;
use crate::resolve::{Request, ResolveError};
use crate::text::{Edit, Span, one_line, strip_prefix_any_case};

type Requests<'a> = HashMap<&'a str, &'a Request>;

/// Checks that `after` has all of `before` that the `closing` requests may not replace.
pub(in crate::resolve) fn check_questions(
    before: &str,
    after: &str,
    closing: &[&Request],
) -> Result<(), ResolveError> {
    let requests: Requests = closing
        .iter()
        .map(|request| (request.id.as_str(), *request))
        .collect();
    let lines = lines_of(before);
    let mut survivors = vec![Survivor::Whole; lines.len()];
    for (id, range) in stretches(&lines, &requests) {
        if let Some(request) = requests.get(id)
            && is_one_open_question(&lines[range.clone()])
        {
            mark_fields(&lines[range.clone()], request, &mut survivors[range]);
        }
    }
    mark_rows(&lines, &requests, after, &mut survivors);
    find_survivors(QUESTIONS, &lines, &survivors, after)
}

/// The value of `line` if it is a field called `name`, however that is spelt.
fn field_value<'a>(line: &Line<'a>, name: &str) -> Option<&'a str> {
    let field = Field::parse(line.prose()?)?;
    is_key(field.key, name).then_some(field.value)
}

fn is_key(written: &str, name: &str) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic();
    let letters = written
        .bytes()
        .filter(is_letter)
        .map(|byte| byte.to_ascii_lowercase());
    letters.eq(name.bytes().filter(is_letter))
}

/// The lines that belong to each id: from a `## ` heading, or from any line that names an id above
/// a new status.
fn stretches<'a>(lines: &[Line<'a>], requests: &Requests) -> Vec<(&'a str, Range<usize>)> {
    let mut starts = vec![("", 0)];
    let mut named: Option<(&str, usize)> = None;
    let mut has_status = false;
    for (number, line) in lines.iter().enumerate() {
        let Some(text) = line.prose() else { continue };
        if let Some(title) = section_title(text) {
            starts.push((id_in_title(title), number));
            named = None;
            has_status = false;
        } else if field_value(line, "status").is_some() {
            let is_wanted = starts
                .last()
                .is_some_and(|(id, _)| requests.contains_key(id));
            if let Some((id, start)) = named.take()
                && (has_status || !is_wanted || requests.contains_key(id))
            {
                starts.push((id, start));
            }
            has_status = true;
        } else if let Some(id) = leading_id(text.rfind("##").map_or(text, |marks| &text[marks..]))
            && field_value(line, "question").is_none()
        {
            named = Some((id, number));
        }
    }
    let ends = starts
        .iter()
        .skip(1)
        .map(|&(_, start)| start)
        .chain([lines.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&(id, start), end)| (id, start..end))
        .collect()
}

/// Whether `lines` hold neither a decision nor a second question.
fn is_one_open_question(lines: &[Line]) -> bool {
    let mut questions = 0;
    for line in lines {
        if strip_prefix_any_case(line.prose().unwrap_or_default(), "question:").is_some() {
            questions += 1;
        }
        let status =
            strip_prefix_any_case(line.prose().unwrap_or_default(), "status:").map(str::trim);
        if status.is_some_and(|status| {
            ["answered", "dropped"]
                .iter()
                .any(|word| status.eq_ignore_ascii_case(word))
        }) {
            return false;
        }
    }
    questions <= 1
}

fn mark_fields<'a>(lines: &[Line<'a>], request: &Request, survivors: &mut [Survivor<'a>]) {
    let mut number = 0;
    while let Some(line) = lines.get(number) {
        let mut next = number + 1;
        if let Some(status) = field_value(line, "status") {
            if let Some(rest) = strip_prefix_any_case(status, "open") {
                let after_status = Span::locate(rest, line.text).start;
                survivors[number] = Survivor::Ending(&line.text[after_status..]);
            }
        } else if let Some(value) =
            field_value(line, "answered_at").or_else(|| field_value(line, "answered_by"))
        {
            // In `answered_at: answer: Yes`, two lines have become one.
            let holds_a_key = value
                .match_indices(':')
                .any(|(colon, _)| value[..colon].ends_with(char::is_alphabetic));
            if !holds_a_key {
                survivors[number] = Survivor::Nothing;
            }
        } else if let Some(value) = field_value(line, "answer") {
            next = end_of_answer(lines, number);
            if request.may_replace(&answer_text(value, &lines[number + 1..next])) {
                survivors[number..next].fill(Survivor::Nothing);
            } else {
                survivors[number] = as_draft(line.text);
            }
        }
        number = next;
    }
}

/// The line after the last that is indented under the `answer:` on line `start`.
fn end_of_answer(lines: &[Line], start: usize) -> usize {
    let mut end = start + 1;
    for (number, line) in lines.iter().enumerate().skip(start + 1) {
        if line.is_blank() {
            continue;
        }
        if indent(line.text) <= indent(lines[start].text)
            || field_value(line, "answered_by").is_some()
        {
            break;
        }
        end = number + 1;
    }
    end
}

fn answer_text(value: &str, continuation: &[Line]) -> String {
    let is_indicator = !continuation.is_empty() && matches!(value, "|" | ">" | "|-" | ">-");
    let mut text = String::from(if is_indicator { "" } else { value });
    for line in continuation {
        text.push('\n');
        text.push_str(line.text);
    }
    one_line(&text)
}

fn as_draft(line: &str) -> Survivor<'_> {
    let Some(field) = Field::parse(line) else {
        return Survivor::Whole;
    };
    Survivor::WholeOr(Edit::apply_all(
        vec![Edit::replace(Span::locate(field.key, line), DRAFT)],
        line,
    ))
}

/// Marks the rows of the open questions. An answer in a cell may go only if `after` has it as a
/// draft.
fn mark_rows(lines: &[Line], requests: &Requests, after: &str, survivors: &mut [Survivor]) {
    let new_lines = lines_of(after);
    let mut drafts = HashSet::new();
    for (number, line) in new_lines.iter().enumerate() {
        if let Some(value) = field_value(line, DRAFT)
            && indent(line.text) < 4
        {
            let continuation = &new_lines[number + 1..end_of_answer(&new_lines, number)];
            drafts.insert(answer_text(value, continuation));
        }
    }
    let mut columns = [None; 3];
    for (line, survivor) in lines.iter().zip(survivors) {
        let cells = cells(line.prose().unwrap_or_default());
        let column = |name| cells.iter().position(|cell| is_key(cell, name));
        if column("status").is_some() && column("gate").is_some() {
            columns = ["status", "answered_at", "answer"].map(column);
            continue;
        }
        let [status, answered_at, answer] = columns;
        let cell = |column: Option<usize>| cells.get(column?).copied();
        let id = unwrap_markup(cells.first().copied().unwrap_or_default());
        let Some(request) = requests.get(decorated_id(id).unwrap_or(id)) else {
            continue;
        };
        if !cell(status).is_some_and(|status| status.eq_ignore_ascii_case("open")) {
            continue;
        }
        let typed = one_line(&cell(answer).unwrap_or_default().replace("\\|", "|"));
        let may_go = request.may_replace(&typed) || drafts.contains(&typed);
        let changed = [status, answered_at, if may_go { answer } else { None }];
        *survivor = Survivor::CellsExcept(changed.into_iter().flatten().collect());
    }
}
