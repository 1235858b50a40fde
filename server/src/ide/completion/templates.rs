//! A new question and a new slice, each with the next free id.

use super::{Item, ItemKind, Typed, ids};
use crate::ide::Scope;
use crate::model::ids::Family;
use crate::text::{Span, line_ending, strip_prefix_any_case};

pub(super) fn question(scope: Scope, typed: Typed, now: &str) -> Option<Item> {
    let id = scope.workspace?.question_list().next_id(now);
    let body = "status: open\nslice: $1\ngate: blocking\nquestion: $2\nproposed: $0";
    template(
        scope,
        typed,
        "question",
        &format!("## {id}\n{body}\nraised_at: {now}\nanswered_at:\nanswer:"),
    )
}

pub(super) fn slice(scope: Scope, typed: Typed) -> Option<Item> {
    let id = ids::next_free(scope.workspace?, Family::Slice, typed);
    let body = "Goal: $2\nSatisfies: $3\nDependencies: none\nFiles likely touched: $4\nTests/proof: $5\nDone condition: $0";
    template(scope, typed, "slice", &format!("## {id} $1\n{body}"))
}

/// Offered on a line that holds nothing but the start of a heading, or of the words "new `noun`".
fn template(scope: Scope, typed: Typed, noun: &str, text: &str) -> Option<Item> {
    let (label, document) = (format!("new {noun}"), scope.document);
    let starts = |whole: &str| strip_prefix_any_case(whole, typed.line).is_some();
    let is_last = document.line_around(typed.span.end).end == typed.span.end;
    (is_last && (starts("## ") || starts(&label) || starts(noun))).then(|| Item {
        text: text.replace('\n', line_ending(document.text())),
        span: Span::new(typed.span.end - typed.line.len(), typed.span.end),
        ..typed.item(
            ItemKind::Template,
            label,
            text.lines()
                .next()
                .map(|heading| heading.trim_end_matches(" $1")),
        )
    })
}
