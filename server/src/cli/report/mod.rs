//! The reports of `--check`, and printing the one that was asked for.

mod full;
mod json;
mod lines;
mod results;
mod sarif;

use std::path::{Path, PathBuf};

use crate::cli::arguments::Format;
use crate::cli::output::{self, CliError};
use crate::disk;
use crate::workspace::layout;

pub use results::CheckResults;

pub fn print(mut results: CheckResults, format: Format, here: &Path) -> Result<(), CliError> {
    let base = base_folder(&results, format, here);
    // The sort is stable, so the findings of one file stay in the order of their lines.
    results
        .findings
        .sort_by_cached_key(|finding| layout::relative(finding.at.path(), &base));
    let text = match format {
        Format::Full => full::render(&results, &base, output::has_colour()),
        Format::Concise => lines::concise(&results, &base),
        Format::Json => json::render(&results, &base),
        Format::Github => lines::github(&results, &base),
        Format::Sarif => sarif::render(&results, &base),
    };
    output::print(&text)
}

/// The folder that the report's paths start from. GitHub matches them against the repository,
/// wherever the check ran.
fn base_folder(results: &CheckResults, format: Format, here: &Path) -> PathBuf {
    let repository = match format {
        Format::Github | Format::Sarif => {
            disk::git_top_level(here).or_else(|| repository_of_first_finding(results))
        }
        Format::Full | Format::Concise | Format::Json => None,
    };
    repository.unwrap_or(here).to_owned()
}

fn repository_of_first_finding(results: &CheckResults) -> Option<&Path> {
    let root = layout::root_of(results.findings.first()?.at.path())?;
    disk::git_top_level(root)
}
