//! The text that the editor opens with.

use crate::cli::question_text::{in_listed_order, option_marker, wording};
use crate::project::question_report::QuestionReport;
use crate::text::{escape_controls, strip_bom, unindented};

/// Lines that show the question below the answer that is being written.
pub struct Template {
    comments: Vec<String>,
}

impl Template {
    pub fn new(report: &QuestionReport) -> Self {
        let summary = &report.summary;
        let mut lines = vec![
            "Write your answer above. These lines are left out, and an empty answer cancels."
                .into(),
            format!("{}/{} in {}", report.slug, summary.id, report.project),
            wording(summary).into(),
        ];
        for option in in_listed_order(&summary.options) {
            let mark = if option.recommended {
                " (recommended)"
            } else {
                ""
            };
            lines.push(format!("  {} {}{mark}", option_marker(option), option.text));
            if let Some(rationale) = &option.rationale {
                lines.push(format!("     {rationale}"));
            }
        }
        let comment = |line: &String| format!("# {}", escape_controls(line.trim_end()));
        Self {
            comments: lines.iter().map(comment).collect(),
        }
    }

    pub fn around(&self, draft: &str) -> String {
        format!("{draft}\n\n{}\n", self.comments.join("\n"))
    }

    /// Only our own lines go. A line of the user's may well start with `#`, as in `#12 covers it`.
    pub fn answer_in(&self, edited: &str) -> String {
        let mut lines = Vec::new();
        for line in strip_bom(edited).lines() {
            if !self.comments.iter().any(|it| it == line.trim_end()) {
                lines.push(line);
            }
        }
        unindented(&lines.join("\n"))
    }
}
