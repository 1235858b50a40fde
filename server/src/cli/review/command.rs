//! From the form of a `review` to what it does, and its list.

use serde::Serialize;

use super::{agreeing, screen, session};
use crate::cli::arguments::{ReviewOptions, TextOrJson};
use crate::cli::json_list;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::places::Places;
use crate::cli::prompts::can_ask_a_person;
use crate::cli::question_choice::all_workspaces;
use crate::cli::style::{PLAIN, paragraph};
use crate::cli::workspace_choice::no_such_workspace;
use crate::cli::worktrees::find_worktrees;
use crate::project::review::Review;
use crate::text::{counted, escape_controls};
use crate::views::ReviewItem;
use crate::workspace::layout;

#[derive(Serialize)]
struct ReviewJson {
    version: u32,
    /// They are put in as the document is printed.
    items: [ReviewItem; 0],
}

pub fn run(options: &ReviewOptions) -> Result<Exit, CliError> {
    if !options.agree.is_empty() {
        return agreeing::agree_to_ids(&options.agree, options.slug.as_deref());
    }
    let review = read(options.slug.as_deref())?;
    for gap in &review.gaps {
        output::note(&format!("warning: {}", escape_controls(gap)));
    }
    if options.agree_all {
        return agreeing::agree_to_all(&review.items);
    }
    match options.format {
        Some(TextOrJson::Json) => {
            let document = ReviewJson {
                version: 1,
                items: [],
            };
            let items = Vec::from_iter(&review.items);
            json_list::print(&document, "items", &items, |item| item)?;
        }
        _ if review.items.is_empty() && review.gaps.is_empty() => {
            output::print("Nothing is left to review.\n")?;
        }
        _ if review.items.is_empty() => {
            output::print("The files that could be read have nothing to review.\n")?;
        }
        None if can_ask_a_person() => return session::run(review.items),
        _ => print_list(&review.items)?,
    }
    // The process is about to end, and to free a long list would take a tenth of its time.
    std::mem::forget(review);
    Ok(Exit::Success)
}

fn read(slug: Option<&str>) -> Result<Review, CliError> {
    let worktrees = find_worktrees()?;
    if let Some(slug) = slug {
        let folders = all_workspaces(&worktrees);
        let slugs = Vec::from_iter(folders.iter().map(|it| layout::name_of(it)));
        if !slugs.iter().any(|it| it == slug) {
            return Err(no_such_workspace(slug, &slugs));
        }
    }
    Ok(Review::read(&worktrees, slug))
}

fn print_list(items: &[ReviewItem]) -> Result<(), CliError> {
    let places = Places::new();
    output::print_each(items, |item| screen::listed(item, &places) + "\n")?;
    let count = counted(items.len(), "decision");
    let closing = format!(
        "{count} to review. On a terminal, `devrites-lsp review` takes you through them.\n\
         To agree to one: devrites-lsp review --agree SLUG/ID\n\
         To change one:   devrites-lsp resolve --supersede SLUG/ID"
    );
    output::print(&paragraph(PLAIN, "", &closing))
}
