//! What a hover says: about a target, its definition; about a key, what it means.

mod card;
mod keys;

pub use card::Card;

use super::Scope;
use super::navigation::{self, mentions_of};
use super::target::Target;
use crate::markdown::{Heading, indent, lines};
use crate::model::artifact::{BROWSER_EVIDENCE, EVIDENCE, TASKS, TEST_PLAN};
use crate::model::definition::Form;
use crate::model::ids::{Family, Id};
use crate::model::questions::{Name, Question};
use crate::model::{Key, State};
use crate::text::{Span, between};
use crate::workspace::{Document, Location, Parsed, Workspace};

/// What covers a criterion, and the files that would say so.
const COVERAGE: [(&str, &[&str]); 3] = [
    ("Slices", &[TASKS]),
    ("Tests", &[TEST_PLAN]),
    ("Evidence", &[EVIDENCE, BROWSER_EVIDENCE]),
];

pub fn at(scope: Scope, offset: usize) -> Option<(Card, Span)> {
    let of_target = Target::at(scope, offset)
        .and_then(|(target, span)| Some((describe(scope, &target)?, span)));
    of_target.or_else(|| keys::at(scope, offset))
}

fn describe(scope: Scope, target: &Target) -> Option<Card> {
    let defined = |title: String| {
        let place = navigation::definitions(scope, target).into_iter().next()?;
        Some(Card::titled(title).quote(passage(&place).lines()))
    };
    let asked = |id: &str| scope.workspace?.question_list().get(id).map(question);
    match *target {
        Target::Question(id) => asked(id),
        Target::Id(id) => asked(&id.to_string()).or_else(|| {
            let card = defined(format!("{id}, {}", id.family.noun()))?;
            Some(if id.family == Family::Criterion {
                with_coverage(card, scope.workspace?, id)
            } else {
                card
            })
        }),
        Target::Gate(_) => defined("Gate".into()),
        Target::Note(_) => defined("Note".into()),
        Target::Requirement { .. } => defined("Requirement".into()),
        Target::Command(_) => defined("Approved in the preflight table".into()),
        Target::Workspace(slug) => {
            let state = Parsed::<State>::new(navigation::cursor_of(scope, slug)?)?;
            let line = |key: Key| Some(format!("{}: {}", key.name(), state.value(key)?));
            Some(
                Card::titled("Workspace").quote(
                    [Key::Phase, Key::Status, Key::NextAction]
                        .into_iter()
                        .filter_map(line),
                ),
            )
        }
        Target::ProjectFile(_) => None,
    }
}

/// The line of `place` with what belongs to it: the section of a heading, or the indented lines of an item.
fn passage(place: &Location) -> &str {
    let text = place.document.text();
    let first = place.document.line_around(place.span.start);
    let (head, rest) = (first.slice(text), lines(&text[first.start..]).skip(1));
    let level = Heading::parse(head).map(|heading| heading.level);
    let own = rest.take_while(|line| match level {
        Some(level) => line
            .prose()
            .and_then(Heading::parse)
            .is_none_or(|next| next.level > level),
        None => indent(line.text) > indent(head),
    });
    between(
        text,
        head,
        own.filter(|line| !line.is_blank())
            .last()
            .map_or(head, |line| line.text),
    )
}

fn question(question: &Question) -> Card {
    let names = [
        Name::Question,
        Name::Status,
        Name::Gate,
        Name::Answer,
        Name::AnsweredAt,
    ];
    let fields = names
        .into_iter()
        .filter_map(|name| Some(format!("{}: {}", name.as_str(), question.text(name)?)));
    let options = question
        .choices()
        .into_iter()
        .filter(|_| question.is_open())
        .map(|choice| {
            format!(
                "option: {}{}",
                choice.text,
                if choice.recommended {
                    " (recommended)"
                } else {
                    ""
                }
            )
        });
    Card::titled("Question").quote(
        [question.id.to_owned()]
            .into_iter()
            .chain(fields)
            .chain(options),
    )
}

fn with_coverage(card: Card, workspace: &Workspace, id: Id) -> Card {
    COVERAGE.into_iter().fold(card, |card, (label, files)| {
        let documents = files.iter().filter_map(|name| workspace.document(name));
        let covering: Vec<&str> = documents
            .flat_map(|document| covering_lines(document, id))
            .collect();
        card.say(format!(
            "{label}:{}",
            if covering.is_empty() { " none" } else { "" }
        ))
        .quote(covering)
    })
}

/// For each mention of `id`, the heading of the slice or evidence that it stands under, or else its own line.
fn covering_lines(document: &Document, id: Id) -> Vec<&str> {
    let headings = document
        .ids()
        .definitions
        .iter()
        .filter(|definition| definition.form == Form::Heading);
    let mut starts: Vec<usize> = headings.map(|heading| heading.span.start).collect();
    starts.sort_unstable();
    let owner = |mention: Span| {
        starts[..starts.partition_point(|&start| start <= mention.start)]
            .last()
            .map_or(mention.start, |&start| start)
    };
    let mut found: Vec<Span> = mentions_of(document, id)
        .into_iter()
        .map(|mention| document.line_around(owner(mention)))
        .collect();
    found.dedup();
    found
        .into_iter()
        .map(|line| line.slice(document.text()).trim_start_matches(['#', ' ']))
        .collect()
}
