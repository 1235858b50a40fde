//! A plan as a Mermaid chart and a trace as a Markdown table, for a pull request. In both, the
//! user's words are escaped so that they stay words.

use super::slices::{Plan, PlannedSlice, SliceState};
use super::sources::Reference;
use super::trace::Trace;
use crate::text::{escape_controls, listed};

/// What starts something in GitHub's Markdown: emphasis, code, a link, a tag, an entity, a cell,
/// mathematics, an emoji, a mention or an issue's number.
const MARKDOWN_SYNTAX: &str = "\\`*_~[]<>&|$:@#";

pub fn mermaid(plan: &Plan) -> String {
    let mut lines = vec!["flowchart TD".to_owned()];
    if plan.slices.is_empty() {
        lines.push(format!("  empty[\"{}\"]", plan.summary()));
    }
    // A node is named by its position, since two slices may have one id.
    for (index, slice) in plan.slices.iter().enumerate() {
        lines.push(format!("  s{}[\"{}\"]", index + 1, label(slice)));
    }
    for (index, slice) in plan.slices.iter().enumerate() {
        for &dependency in &slice.dependencies {
            let id = &plan.slices[dependency].name.id;
            let is_in_cycle = slice.cycle_through.as_ref() == Some(id);
            let arrow = if is_in_cycle { "-.->|cycle|" } else { "-->" };
            lines.push(format!("  s{} {arrow} s{}", dependency + 1, index + 1));
        }
    }
    for state in SliceState::ALL {
        let mut nodes = Vec::new();
        for (index, slice) in plan.slices.iter().enumerate() {
            if slice.state == state {
                nodes.push(format!("s{}", index + 1));
            }
        }
        if !nodes.is_empty() {
            lines.push(format!("  classDef {} {}", state.as_str(), style(state)));
            lines.push(format!("  class {} {}", nodes.join(","), state.as_str()));
        }
    }
    lines.join("\n") + "\n"
}

fn label(slice: &PlannedSlice) -> String {
    let mut lines = vec![format!("{} {}", slice.name.id, slice.title)];
    let state = format!("{} {}", slice.state.mark(), slice.state.as_str());
    lines.push(match &slice.blocked_by[..] {
        [] => state,
        blockers => format!("{state} by {}", listed(blockers)),
    });
    for question in &slice.questions {
        lines.push(format!("{} is open", question.id));
    }
    let lines: Vec<String> = lines.iter().map(|line| mermaid_text(line)).collect();
    lines.join("<br>")
}

/// Only the outline is styled, so that the chart suits a light page and a dark one.
const fn style(state: SliceState) -> &'static str {
    match state {
        SliceState::Built => "stroke:#2da44e,stroke-width:2px",
        SliceState::Building => "stroke:#218bff,stroke-width:4px",
        SliceState::Ready => "stroke:#8c959f,stroke-width:2px",
        SliceState::Blocked => "stroke:#8c959f,stroke-dasharray:6 3",
        SliceState::Deferred => "stroke:#8c959f,stroke-dasharray:2 4",
    }
}

/// Even between quotes, Mermaid finds comments, directives, icons, HTML and Markdown. So nearly all
/// punctuation is written as its entity code.
fn mermaid_text(text: &str) -> String {
    let mut escaped = String::new();
    for word in escape_controls(text).split_whitespace() {
        // A line with `direction LR` anywhere in it is taken for that statement.
        if escaped.ends_with("direction") {
            escaped.push_str("#32;");
        } else if !escaped.is_empty() {
            escaped.push(' ');
        }
        for character in word.chars() {
            if character.is_ascii_punctuation() && !",-'?".contains(character) {
                escaped.push_str(&format!("#{};", u32::from(character)));
            } else {
                escaped.push(character);
            }
        }
    }
    // Mermaid 11 takes `$$` for mathematics even as codes. The space between has no width.
    escaped.replace("#36;#36;", "#36;#8203;#36;#8203;")
}

pub fn markdown(trace: &Trace, slug: &str) -> String {
    let summary = trace.counts().describe();
    let mut text = format!("**{}** has {summary}.\n", markdown_text(slug));
    for problem in &trace.problems {
        text += &format!("\n{}.\n", markdown_text(problem));
    }
    if trace.criteria.is_empty() {
        return text;
    }
    text += "\n| Criterion | Text | Proof | Slices | Gates | Evidence |\n";
    text += "| --- | --- | --- | --- | --- | --- |\n";
    for criterion in &trace.criteria {
        let cells = [
            criterion.name.id.clone(),
            markdown_text(&criterion.text),
            format!("{} {}", criterion.proof.mark(), criterion.proof.as_str()),
            markdown_list(&criterion.slices),
            markdown_list(&criterion.gates),
            markdown_list(&criterion.evidence),
        ];
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

fn markdown_list(references: &[Reference]) -> String {
    let ids: Vec<&str> = references.iter().map(|it| it.id.as_str()).collect();
    markdown_text(&ids.join(", "))
}

/// `text` as Markdown that reads the same.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape_controls(text).chars() {
        let starts_link = character == '.' && escaped.ends_with("www");
        if starts_link || MARKDOWN_SYNTAX.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
