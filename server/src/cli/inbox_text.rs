//! The inbox as a person reads it.

use std::collections::HashMap;

use super::places::Places;
use super::question_text::{age, in_listed_order, option_line, time_and_age, wording};
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use crate::project::inbox::Inbox;
use crate::text::{capitalized, counted};
use crate::views::inbox::Counts;
use crate::views::{AgentState, InboxItem, NextStep, Running};

/// The states stand in a column of this width.
const MARGIN: &str = "         ";

pub fn inbox_text(inbox: &Inbox) -> String {
    let places = Places::new();
    let mut name_counts: HashMap<_, usize> = HashMap::new();
    for item in &inbox.items {
        *name_counts.entry(full_id(item)).or_default() += 1;
    }
    let mut text = String::new();
    for item in &inbox.items {
        text += &item_text(item, &places, name_counts[&full_id(item)] == 1);
        text.push('\n');
    }
    for running in &inbox.running {
        text += &running_line(running, &places);
    }
    if !inbox.running.is_empty() {
        text.push('\n');
    }
    text += &paragraph(PLAIN, "", &summary(&inbox.items));
    if inbox.unreviewed > 0 {
        let count = counted(inbox.unreviewed, "decision");
        let line = format!("`devrites-lsp review` shows {count} made without you.");
        text += &paragraph(PLAIN, "", &line);
    }
    text
}

fn full_id(item: &InboxItem) -> (Option<&str>, Option<&str>) {
    let id = item.question.as_ref().map(|question| question.id.as_str());
    (item.slug.as_deref(), id)
}

fn summary(items: &[InboxItem]) -> String {
    if items.is_empty() {
        return "No agent needs you.".into();
    }
    let counts = Counts::new(items.iter().map(|item| item.state)).summary();
    if items.iter().any(|item| item.question.is_some()) {
        format!("{counts}.\n`devrites-lsp resolve` takes you through the questions.")
    } else {
        format!("{counts}.")
    }
}

/// What is asked or what has happened, then where, and last what to run. `is_unique` says that no
/// other item has this slug and id.
fn item_text(item: &InboxItem, places: &Places, is_unique: bool) -> String {
    let lead = match &item.question {
        Some(question) => wording(question).into(),
        None => capitalized(&item.reason),
    };
    let state = format!("{:1$}", item.state.as_str(), MARGIN.len());
    let mut text = paint(state_style(item.state), &state);
    text += &paragraph(BOLD, MARGIN, &lead)[MARGIN.len()..];

    let mut facts = vec![places.name(&item.folder)];
    let mut steps = Vec::new();
    if let Some(question) = &item.question {
        for option in in_listed_order(&question.options) {
            text += &option_line(&format!("{MARGIN}  "), option);
        }
        if let Some(earlier) = &question.earlier_answer {
            text += &paragraph(PLAIN, &format!("{MARGIN}Earlier answer: "), earlier);
        }
        if item.state == AgentState::Stuck {
            text += &paragraph(PLAIN, MARGIN, &item.reason);
        }
        facts.push(question.gate.unwrap_or("no gate").into());
        facts.extend(item.since.map(|it| format!("asked {}", time_and_age(it))));
        steps.extend(NextStep::restoring(question));
    } else {
        facts.extend(item.phase.map(|phase| format!("in {phase}")));
        facts.extend(item.since.map(|it| format!("changed {}", time_and_age(it))));
    }
    text += &paragraph(DIM, MARGIN, &facts.join(", "));

    if let Some(reason) = &item.next_reason {
        text += &paragraph(PLAIN, &format!("{MARGIN}Note: "), reason);
    }
    steps.extend(item.next.clone());
    steps.dedup();
    for step in &steps {
        let command = places.command(&item.folder, step, is_unique);
        text += &match step {
            NextStep::Agent(_) => paragraph(PLAIN, &format!("{MARGIN}Tell the agent: "), &command),
            // It is never wrapped, so that it can be copied.
            _ => format!("{MARGIN}{}\n", paint(PLAIN, &command)),
        };
    }
    text
}

fn running_line(running: &Running, places: &Places) -> String {
    let mut facts = vec![running.phase.unwrap_or("no valid phase").to_owned()];
    if let Some(slices) = running.slices {
        facts.push(format!("{} of {} slices built", slices.built, slices.total));
    }
    facts.extend(
        running
            .last_change
            .map(|it| format!("changed {} ago", age(it))),
    );
    let line = format!("{}: {}", places.name(&running.folder), facts.join(", "));
    paragraph(PLAIN, &format!("{:1$}", "running", MARGIN.len()), &line)
}
