//! `show` for an id that is no question: a criterion, a slice, a decision and the like.

use std::path::Path;

use serde::Serialize;

use super::arguments::TextOrJson;
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::question_text::context_lines;
use super::style::{DIM, PLAIN, paragraph};
use crate::disk;
use crate::model::question_id::has_question_prefix;
use crate::text::{excerpt, nearest};
use crate::views::Reference;
use crate::workspace::layout::project_holding;
use crate::workspace::{Links, Node};

#[derive(Serialize)]
struct DefinitionJson<'a> {
    version: u32,
    project: String,
    slug: &'a str,
    #[serde(flatten)]
    reference: Reference,
    /// Its lines as they stand in the file.
    source: &'a str,
    context: Vec<Reference>,
}

/// None if `id` is, or was meant to be, a question of the workspace in `folder`.
pub fn describe(folder: &Path, id: &str, format: TextOrJson) -> Result<Option<String>, CliError> {
    if has_question_prefix(id) {
        return Ok(None);
    }
    let workspace = disk::load_workspace(folder);
    if workspace.question_list().get(id).is_some() {
        return Ok(None);
    }
    let links = Links::new(&workspace).with_gates_and_tests(&workspace);
    let Some(node) = links.get(id).or_else(|| links.get(&id.to_uppercase())) else {
        let mut message = format!("{} defines no {}", excerpt(&workspace.slug), excerpt(id));
        if let Some(guess) = nearest(id, links.ids()) {
            message += &format!("; did you mean {}?", excerpt(guess));
        } else {
            message += "; give an id such as AC-001, or SLUG/AC-001";
        }
        let mut error = CliError::new(Exit::NoSuchQuestion, message);
        let names = Vec::from_iter(workspace.files.keys().map(|name| name.as_str()));
        for (name, cause) in workspace.read_errors(&names) {
            error
                .details
                .push(format!("It may be in {name}, which {cause}."));
        }
        return Err(error);
    };
    let context = Reference::around(&links, &node.id);
    Ok(Some(match format {
        TextOrJson::Text => as_text(folder, node, &context),
        TextOrJson::Json => output::json(&DefinitionJson {
            version: 1,
            project: project_holding(folder).display().to_string(),
            slug: &workspace.slug,
            reference: Reference::new(node),
            source: node.extent,
            context,
        }),
    }))
}

fn as_text(folder: &Path, node: &Node, context: &[Reference]) -> String {
    let reference = Reference::new(node);
    let place = Places::new().name(folder);
    let mut text = paragraph(PLAIN, "", &format!("{} of {place}", reference.name()));
    text += &paragraph(DIM, "", &format!("{}:{}", reference.path, reference.line));
    text += &format!("\n{}", paragraph(PLAIN, "", node.extent));
    if !context.is_empty() {
        text += &format!("\n{}", context_lines(context));
    }
    text
}
