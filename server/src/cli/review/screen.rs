//! A decision as a person reads it: in a list, and on a screen of its own.

use crate::cli::places::Places;
use crate::cli::question_text::{context_lines, in_listed_order};
use crate::cli::style::{BOLD, DIM, GREEN, PLAIN, paragraph};
use crate::text::{capitalized, listed as with_commas};
use crate::views::{DecisionKind, ReviewItem};

/// A few lines, for a list of many.
pub fn listed(item: &ReviewItem, places: &Places) -> String {
    let mut text = match &item.question {
        Some(question) => paragraph(BOLD, "", question) + &paragraph(GREEN, "  → ", answer(item)),
        None => entry(item),
    };
    text += &paragraph(
        DIM,
        "  ",
        &format!("{}: {}", name(item, places), item.label),
    );
    if !item.built_on_it.is_empty() {
        text += &paragraph(DIM, "  Built on it: ", &with_commas(&item.built_on_it));
    }
    text
}

fn name(item: &ReviewItem, places: &Places) -> String {
    let name = places.name_with_id(&item.folder, &item.id);
    match item.gate {
        Some(gate) => format!("{name} ({gate})"),
        None => name,
    }
}

/// Where it comes from and what kind it is.
pub fn heading(item: &ReviewItem, places: &Places) -> String {
    format!("{}\n{}", name(item, places), capitalized(item.label))
}

/// What was asked, what was picked, the other options, and what has been built on it.
pub fn body(item: &ReviewItem) -> String {
    let mut text = match item.kind {
        DecisionKind::Picked => question(item, "Picked   "),
        DecisionKind::Assumed => question(item, "Assumed  "),
        DecisionKind::Assumption | DecisionKind::Decision => entry(item),
    };
    for note in &item.notes {
        text += &paragraph(DIM, "  ", note);
    }
    text.push('\n');
    text += &match &item.built_on_it[..] {
        [] => paragraph(PLAIN, "", "No built slice is known to rest on it."),
        slices => paragraph(BOLD, "Built on it: ", &with_commas(slices)),
    };
    text + &context_lines(&item.affects)
}

fn question(item: &ReviewItem, label: &str) -> String {
    const MARGIN: &str = "           ";
    let mut text = paragraph(BOLD, "", item.question.as_deref().unwrap_or("(no wording)"));
    text.push('\n');
    text += &paragraph(GREEN, &format!("  {label}"), answer(item));
    let (picked, others): (Vec<_>, Vec<_>) = in_listed_order(&item.options)
        .into_iter()
        .partition(|option| option.text == item.text);
    for rationale in picked.iter().filter_map(|option| option.rationale.as_ref()) {
        text += &paragraph(DIM, MARGIN, rationale);
    }
    for option in others {
        text += &paragraph(PLAIN, "  Or       ", &option.text);
        if let Some(rationale) = &option.rationale {
            text += &paragraph(DIM, MARGIN, rationale);
        }
    }
    text
}

fn entry(item: &ReviewItem) -> String {
    let (gist, rest) = item.text.split_once('\n').unwrap_or((&item.text, ""));
    let mut text = paragraph(BOLD, "", gist);
    for line in rest.lines() {
        text += &paragraph(PLAIN, "  ", line);
    }
    text
}

fn answer(item: &ReviewItem) -> &str {
    if item.text.is_empty() {
        "(no answer is recorded)"
    } else {
        &item.text
    }
}
