//! Hovers on ids, questions, gates and other targets. Each quotes the definition.

use super::text::HoverText;
use crate::ide::Scope;
use crate::ide::navigation::{self, mentions_of};
use crate::ide::target::Target;
use crate::model::artifact::{BROWSER_EVIDENCE, EVIDENCE, TASKS, TEST_PLAN};
use crate::model::definition::Form;
use crate::model::ids::{Family, Id};
use crate::model::questions::Name;
use crate::model::{Key, State};
use crate::text::Span;
use crate::views::Reference;
use crate::workspace::{Document, Links, Parsed, Workspace};

/// What may cover a criterion, and the files that would say so.
const COVERAGE: [(&str, &[&str]); 3] = [
    ("Slices", &[TASKS]),
    ("Tests", &[TEST_PLAN]),
    ("Evidence", &[EVIDENCE, BROWSER_EVIDENCE]),
];

const QUESTION_FIELDS: [Name; 6] = [
    Name::Question,
    Name::Status,
    Name::Gate,
    Name::Answer,
    Name::AnsweredAt,
    Name::Supersedes,
];

pub(super) fn at(scope: Scope, offset: usize) -> Option<(HoverText, Span)> {
    let (target, span) = Target::at(scope, offset)?;
    let hover = match target {
        Target::Question(id) => describe_question(scope, id),
        Target::Id(id) => describe_id(scope, id),
        Target::Gate(_) => quote_definition(scope, &target, "Gate"),
        Target::Note(_) => quote_definition(scope, &target, "Note"),
        Target::Requirement { .. } => quote_definition(scope, &target, "Requirement"),
        Target::Command(_) => quote_definition(scope, &target, "Approved in the preflight table"),
        Target::Workspace(slug) => describe_workspace(scope, slug),
        Target::ProjectFile(_) => None,
    };
    Some((hover?, span))
}

fn describe_id(scope: Scope, id: Id) -> Option<HoverText> {
    // `Q-001` is a numbered id too, but its fields say more than its line does.
    if let Some(hover) = describe_question(scope, &id.to_string()) {
        return Some(hover);
    }
    let title = format!("{id}, {}", id.family.noun());
    let mut hover = quote_definition(scope, &Target::Id(id), &title)?;
    if id.family == Family::Criterion {
        add_coverage(&mut hover, scope.workspace?, id);
    }
    Some(hover)
}

fn describe_question(scope: Scope, id: &str) -> Option<HoverText> {
    let questions = scope.workspace?.question_list();
    let question = questions.get(id)?;
    let mut lines = vec![question.id.to_owned()];
    if let Some(successor) = questions.successors().get(question.id) {
        let decision = match successor.text(Name::Answer) {
            Some(answer) if !successor.is_open() => format!(": {answer}"),
            _ => ", which is not decided yet".into(),
        };
        lines.push(format!("superseded by {}{decision}", successor.id));
    }
    for name in QUESTION_FIELDS {
        if let Some(text) = question.text(name) {
            lines.push(format!("{}: {text}", name.as_str()));
        }
    }
    if question.is_open() {
        for choice in question.choices() {
            let mut line = format!("option: {}", choice.text);
            if choice.recommended {
                line.push_str(" (recommended)");
            }
            lines.push(line);
        }
    }
    let mut hover = HoverText::new("Question");
    hover.add_quote(&lines);
    let context = Reference::around(&Links::new(scope.workspace?), question.id);
    if !context.is_empty() {
        let lines = context
            .iter()
            .map(|it| format!("{}: {}", it.name(), it.text));
        hover.add_paragraph("It concerns:");
        hover.add_quote(&Vec::from_iter(lines));
    }
    Some(hover)
}

fn describe_workspace(scope: Scope, slug: &str) -> Option<HoverText> {
    let state = Parsed::<State>::new(navigation::workspace_state(scope, slug)?)?;
    let mut lines = Vec::new();
    for key in [Key::Phase, Key::Status, Key::NextAction] {
        if let Some(value) = state.value(key) {
            lines.push(format!("{}: {value}", key.name()));
        }
    }
    let mut hover = HoverText::new("Workspace");
    hover.add_quote(&lines);
    Some(hover)
}

fn quote_definition(scope: Scope, target: &Target, title: &str) -> Option<HoverText> {
    let definitions = navigation::definitions(scope, target);
    let first = definitions.first()?;
    let lines: Vec<&str> = first.document.definition_text(first.span).lines().collect();
    let mut hover = HoverText::new(title);
    hover.add_quote(&lines);
    Some(hover)
}

fn add_coverage(hover: &mut HoverText, workspace: &Workspace, id: Id) {
    for (label, file_names) in COVERAGE {
        let mut lines = Vec::new();
        for name in file_names {
            if let Some(document) = workspace.document(name) {
                lines.extend(covering_lines(document, id));
            }
        }
        if lines.is_empty() {
            hover.add_paragraph(format!("{label}: none"));
        } else {
            hover.add_paragraph(format!("{label}:"));
            hover.add_quote(&lines);
        }
    }
}

/// For each mention of `id`, the heading of the slice or evidence that it stands under. A mention
/// under no such heading gives its own line.
fn covering_lines(document: &Document, id: Id) -> Vec<&str> {
    let mut heading_starts = Vec::new();
    for definition in &document.ids().definitions {
        if definition.form == Form::Heading {
            heading_starts.push(definition.span.start);
        }
    }
    heading_starts.sort_unstable();

    let mut lines = Vec::new();
    for mention in mentions_of(document, id) {
        let count_above = heading_starts.partition_point(|&start| start <= mention.start);
        let nearest_heading = heading_starts[..count_above].last().copied();
        lines.push(document.line_around(nearest_heading.unwrap_or(mention.start)));
    }
    lines.dedup();
    lines
        .into_iter()
        .map(|line| line.slice(document.text()).trim_start_matches(['#', ' ']))
        .collect()
}
