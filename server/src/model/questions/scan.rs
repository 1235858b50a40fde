//! Cutting `questions.md` into blocks, in one pass.
//!
//! The engine starts a block only at `## `. A damaged heading starts one here too, so that its
//! question is not hidden.

use super::field::BlockField;
use super::field_reader::FieldReader;
use super::heading::BlockHeading;
use super::{Block, Name, Status};
use crate::markdown::{Line, indent};
use crate::model::question_id::has_question_prefix;
use crate::text::{Span, between};

/// Every block in `lines`, which are those of `text`. What precedes the first heading is a block
/// with an empty id.
pub(super) fn find_blocks<'a>(text: &'a str, lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let Some(&first_line) = lines.first() else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    let preamble = BlockHeading {
        line: first_line,
        id: &first_line.text[..0],
        written: first_line.text,
    };
    let mut open = OpenBlock::new(text, preamble, None);
    // The id of the question that the engine takes these lines for, once that question has a
    // status.
    let mut engine_question = None;
    let mut line_end = Span::locate(first_line.whole, text).start;
    let mut next_hash = find_hash(text, 0);

    for (number, &line) in lines.iter().enumerate() {
        line_end += line.whole.len();
        // Most lines are plain fields. Only with a `#` can one have a heading glued to its end.
        if next_hash < line_end {
            next_hash = find_hash(text, line_end);
        } else if let Some(field) = BlockField::parse_canonical(line) {
            open.read_field(field);
            continue;
        }
        let below = &lines[number + 1..];
        if let Some(heading) = BlockHeading::parse(line) {
            blocks.push(open.finish());
            open = OpenBlock::new(text, heading, below.first());
            engine_question = None;
            continue;
        }
        let damaged = BlockHeading::parse_damaged(line);
        let Some(heading) = damaged.filter(|heading| open.is_ended_by(heading, below)) else {
            open.read(line);
            continue;
        };
        if open.is_question_to_engine() {
            engine_question = Some(open.heading.id);
        }
        if heading.written.len() < line.text.len() {
            // The text to which the heading is glued is the last line of the block above.
            let mut above = line;
            above.text = &line.text[..line.text.len() - heading.written.len()];
            open.read(above);
        }
        blocks.push(open.finish());
        open = OpenBlock::new(text, heading, below.first());
        open.engine_question = engine_question;
    }
    blocks.push(open.finish());

    // The question above a damaged heading is mixed up just as much as the one below it.
    for index in 1..blocks.len() {
        if blocks[index].merged_into.is_some() && blocks[index - 1].merged_at.is_none() {
            blocks[index - 1].merged_at = blocks[index].merged_at;
        }
    }
    blocks
}

/// The offset of the first `#` from `start` on, or the end of `text`.
fn find_hash(text: &str, start: usize) -> usize {
    match memchr::memchr(b'#', &text.as_bytes()[start..]) {
        Some(offset) => start + offset,
        None => text.len(),
    }
}

/// The block whose lines are being read.
struct OpenBlock<'a> {
    text: &'a str,
    heading: BlockHeading<'a>,
    line_below_heading: Option<Line<'a>>,
    last_line: &'a str,
    reader: FieldReader<'a>,
    has_status: bool,
    has_gate: bool,
    /// The question that the engine takes these lines for, if it misses the heading.
    engine_question: Option<&'a str>,
}

impl<'a> OpenBlock<'a> {
    fn new(text: &'a str, heading: BlockHeading<'a>, below: Option<&Line<'a>>) -> Self {
        Self {
            text,
            heading,
            line_below_heading: below.copied(),
            last_line: heading.line.text,
            reader: FieldReader::new(text),
            has_status: false,
            has_gate: false,
            engine_question: None,
        }
    }

    fn read(&mut self, line: Line<'a>) {
        let first_new = self.reader.fields.len();
        self.reader.read(line);
        self.note_status_and_gate(first_new);
        if !line.is_blank() {
            self.last_line = line.text;
        }
    }

    fn read_field(&mut self, field: BlockField<'a>) {
        let first_new = self.reader.fields.len();
        self.last_line = field.first.text;
        self.reader.start_field(field);
        self.note_status_and_gate(first_new);
    }

    fn note_status_and_gate(&mut self, first_new: usize) {
        for field in self.reader.fields.iter().skip(first_new) {
            self.has_status |= field.name == Some(Name::Status);
            self.has_gate |= field.name == Some(Name::Gate);
        }
    }

    /// Whether this block has a `## ` heading, a status, and the id or gate that makes a question
    /// of it.
    fn is_question_to_engine(&self) -> bool {
        let is_question =
            self.has_status && (self.has_gate || has_question_prefix(self.heading.id));
        is_question && BlockHeading::parse(self.heading.line).is_some()
    }

    /// Whether the damaged `heading`, with the lines `below` it, starts another question.
    fn is_ended_by(&self, heading: &BlockHeading<'a>, below: &[Line<'a>]) -> bool {
        if heading.id == self.heading.id || !heading.has_status_below(below) {
            return false;
        }
        let last_field = self.reader.fields.last();
        let is_in_a_value = indent(heading.line.text) > 1
            && last_field.is_some_and(|field| field.is_block_scalar());
        let status = heading.field_below(below, Name::Status);
        if is_in_a_value
            && status
                .as_ref()
                .is_some_and(|status| indent(status.first.text) > 0)
        {
            return false;
        }
        if self.has_status || !has_question_prefix(self.heading.id) {
            return true;
        }
        // This question has no status yet, so the one below may be its own. If that is open and has
        // no gate beside it, the engine pairs it with this question's gate, and a split would hide
        // that it blocks.
        let is_open =
            status.is_some_and(|status| Status::parse(status.value) == Some(Status::Open));
        heading.has_marks() && (!is_open || heading.field_below(below, Name::Gate).is_some())
    }

    fn finish(self) -> Block<'a> {
        let near_miss = self
            .heading
            .near_miss(self.text, self.line_below_heading.as_ref());
        let mut block = Block {
            heading: self.heading.line,
            id: self.heading.id,
            extent: between(self.text, self.heading.line.text, self.last_line),
            near_miss: near_miss.map(Box::new),
            fields: self.reader.fields,
            merged_at: None,
            merged_into: None,
            headless_question: None,
        };
        // If all the fields are indented too, the engine sees none of them, and so mixes nothing
        // up.
        if self.engine_question.is_some() && block.fields.iter().any(BlockField::is_exact) {
            block.merged_into = self.engine_question;
            block.merged_at = Some(self.heading.written);
        }
        block.split_off_headless_question();
        block
    }
}
