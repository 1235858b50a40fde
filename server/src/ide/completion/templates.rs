//! A new question and a new slice, each with the next free id.

use super::ids;
use super::item::{Item, ItemKind};
use super::prefix::LinePrefix;
use crate::ide::Scope;
use crate::model::ids::Family;
use crate::text::{Span, line_ending, strip_prefix_any_case};

pub(super) fn question(scope: Scope, prefix: LinePrefix, now: &str) -> Option<Item> {
    let id = scope.workspace?.next_question_id(now);
    let text = format!(
        "## {id}\n\
         status: open\n\
         slice: $1\n\
         gate: blocking\n\
         question: $2\n\
         proposed: $0\n\
         raised_at: {now}\n\
         answered_at:\n\
         answer:"
    );
    template(scope, prefix, "question", &format!("## {id}"), &text)
}

pub(super) fn slice(scope: Scope, prefix: LinePrefix) -> Option<Item> {
    let id = ids::next_free(scope.workspace?, Family::Slice, prefix);
    let text = format!(
        "## {id} $1\n\
         Goal: $2\n\
         Satisfies: $3\n\
         Dependencies: none\n\
         Files likely touched: $4\n\
         Tests/proof: $5\n\
         Done condition: $0"
    );
    template(scope, prefix, "slice", &format!("## {id}"), &text)
}

/// A template replaces its whole line. So it is offered only on a line that holds nothing but the
/// start of `## `, of the `noun`, or of its label "new `noun`".
fn template(
    scope: Scope,
    prefix: LinePrefix,
    noun: &str,
    detail: &str,
    text: &str,
) -> Option<Item> {
    let label = format!("new {noun}");
    let cursor = prefix.word_span.end;
    let is_at_line_end = scope.document.line_around(cursor).end == cursor;
    let is_asked_for = ["## ", &label, noun]
        .iter()
        .any(|trigger| strip_prefix_any_case(trigger, prefix.text).is_some());
    if !is_at_line_end || !is_asked_for {
        return None;
    }
    Some(Item {
        label,
        kind: ItemKind::Template,
        detail: Some(detail.to_owned()),
        text: text.replace('\n', line_ending(scope.document.text())),
        span: Span::new(cursor - prefix.text.len(), cursor),
    })
}
