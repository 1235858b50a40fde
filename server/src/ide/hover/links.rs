//! The ids that a hover names, each with the place that defines it.

use std::collections::HashSet;

use super::text::HoverText;
use crate::model::artifact::QUESTIONS;
use crate::model::ids::{self, Id};
use crate::workspace::{Location, Workspace};

const MAX_LINKS: usize = 20;

/// In the order in which they are quoted. `subject` is the id that the hover is about, and gets none.
pub(super) fn in_quotes(
    hover: &HoverText,
    workspace: &Workspace,
    subject: &str,
) -> Vec<(String, Location)> {
    let mut links = Vec::new();
    let mut seen = HashSet::from([subject.to_owned()]);
    for quote in hover.quotes() {
        for word in quote.split(|c: char| !c.is_alphanumeric() && c != '-') {
            // A word such as `AC-001-003` has two.
            let mut names: Vec<String> = ids::scan(word).map(|it| it.id.to_string()).collect();
            if word.contains('-') {
                names.push(word.into());
            }
            for name in names {
                if links.len() < MAX_LINKS
                    && seen.insert(name.clone())
                    && let Some(at) = definition(workspace, &name)
                {
                    links.push((name, at));
                }
            }
        }
    }
    links
}

fn definition(workspace: &Workspace, name: &str) -> Option<Location> {
    if let Some(question) = workspace.question_list().get(name) {
        return Some(workspace.document(QUESTIONS)?.at(question.anchor()));
    }
    let (id, _) = Id::at_start(name).filter(|&(_, length)| length == name.len())?;
    Some(workspace.definitions_of(id).first()?.location())
}
