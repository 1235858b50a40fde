//! The reports of `--check`, and printing the one that was asked for.
//!
//! A finding holds the whole text of each file that it points into. So the thread that has checked a
//! workspace turns its findings into a `FileReport` at once, and only that is kept until all are
//! sorted and printed.

mod full;
mod json;
mod lines;
mod results;
mod sarif;

use std::path::{Path, PathBuf};

use annotate_snippets::Renderer;

use crate::cli::arguments::Format;
use crate::cli::output::{self, CliError};
use crate::disk;
use crate::rules::Finding;
use results::{FileReport, RelativePaths, ReportFinding};

pub use results::CheckResults;

/// Writes findings in one format.
pub struct Reporter {
    format: Format,
    /// The folder that the report's paths start from.
    base: PathBuf,
    renderer: Renderer,
}

impl Reporter {
    /// For a report whose first finding is in `root`. GitHub matches the paths against the
    /// repository, wherever the check ran.
    pub fn new(format: Format, here: &Path, root: &Path) -> Self {
        let repository = match format {
            Format::Github | Format::Sarif => {
                disk::git_top_level(here).or_else(|| disk::git_top_level(root))
            }
            Format::Full | Format::Concise | Format::Json => None,
        };
        Self {
            format,
            base: repository.unwrap_or(here).to_owned(),
            renderer: full::renderer(),
        }
    }

    /// What the report needs of `findings`, in which those of one file follow each other.
    pub fn file_reports(&self, findings: &[Finding]) -> Vec<FileReport> {
        let mut paths = RelativePaths::new(&self.base);
        let mut reports = Vec::new();
        for of_file in findings.chunk_by(|a, b| a.at.path().as_os_str() == b.at.path().as_os_str())
        {
            let mut text = String::new();
            let mut records = Vec::new();
            for finding in of_file {
                match self.format {
                    Format::Full => text += &full::render(finding, &mut paths, &self.renderer),
                    Format::Concise => text += &lines::concise(finding, &mut paths),
                    Format::Github => text += &lines::github(finding, &mut paths),
                    Format::Json | Format::Sarif => {
                        records.push(ReportFinding::new(finding, &mut paths))
                    }
                }
            }
            reports.push(FileReport {
                path: paths.get(&of_file[0].at),
                text: text.into(),
                records: records.into(),
            });
        }
        reports
    }
}

pub fn print(mut results: CheckResults, format: Format) -> Result<(), CliError> {
    // The sort is stable, so the findings of one file stay in the order of their lines.
    results.reports.sort_by(|a, b| a.path.cmp(&b.path));
    match format {
        Format::Full | Format::Concise | Format::Github => print_text(&results),
        Format::Json => json::print(&results),
        Format::Sarif => sarif::print(&results),
    }
}

fn print_text(results: &CheckResults) -> Result<(), CliError> {
    for report in &results.reports {
        output::print(&report.text)?;
    }
    output::print(&(results.summary() + "\n"))
}
