//! What a rule reports.

use std::path::Path;
use std::sync::Arc;

use super::Rule;
use crate::model::{NearMiss, ParseProblem, Replacement};
use crate::text::Edit;
use crate::workspace::{Document, Location};

/// How much a finding matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Information,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Information, Self::Hint];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Information => "information",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A safe way to mend a finding, by edits to its own file.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// One cause, reported where it is.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Whether it keeps the workspace in its phase, and so is an error under `--gate`.
    pub blocks: bool,
    /// Whether it only counts towards the verdict, since its cause is reported with the shared files.
    pub reported_elsewhere: bool,
    pub at: Location,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub help: String,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Location, String)>,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        at: Location,
        problem: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (severity, blocks) = (rule.class.severity(), rule.class.blocks());
        Self {
            rule,
            severity,
            blocks,
            reported_elsewhere: false,
            at,
            problem: problem.into(),
            help: help.into(),
            related: Vec::new(),
            fix: None,
        }
    }

    /// A finding of `rule` on a flaw that a reader found in `document`.
    pub fn from_problem(
        rule: &'static Rule,
        document: &Arc<Document>,
        flaw: &ParseProblem,
    ) -> Self {
        let fix = |Replacement {
                       title,
                       written,
                       respelt,
                   }: &Replacement| Fix {
            title: title.clone(),
            edits: vec![Edit::replace(document.span(written), respelt)],
        };
        Self {
            related: flaw
                .related
                .iter()
                .map(|&(part, label)| (document.at(part), label.into()))
                .collect(),
            fix: flaw.replacement.as_ref().map(fix),
            ..Self::new(rule, document.at(flaw.at), &flaw.problem, &flaw.help)
        }
    }

    /// A finding of `rule` on a line that the engine would not read, with the fix.
    pub fn near_miss(rule: &'static Rule, document: &Arc<Document>, miss: &NearMiss) -> Self {
        Self::from_problem(rule, document, &miss.clone().into())
    }

    /// The same finding at a lower severity than its rule's, blocking nothing.
    pub fn lowered_to(self, severity: Severity) -> Self {
        Self {
            severity,
            blocks: false,
            ..self
        }
    }

    pub fn related(mut self, at: impl Into<Option<Location>>, label: impl Into<String>) -> Self {
        self.related.extend(at.into().map(|at| (at, label.into())));
        self
    }

    pub fn fix(self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            fix: Some(Fix {
                title: title.into(),
                edits,
            }),
            ..self
        }
    }

    /// Offers to put `word`, if there is one, in the place of the text that the finding points at.
    pub fn or_replace_with(self, word: Option<&str>) -> Self {
        let Some(word) = word else { return self };
        let edit = Edit::replace(self.at.span, word);
        self.fix(format!("Change to `{word}`"), vec![edit])
    }

    /// What is wrong and what to do, on one line.
    pub fn message(&self) -> String {
        let joint = if self.problem.ends_with('?') {
            " "
        } else {
            "; "
        };
        format!("{}{joint}{}", self.problem, self.help)
    }

    /// Reports are sorted by path, line and code.
    pub fn order(&self) -> (&Path, usize, &str, usize) {
        (
            self.at.path(),
            self.at.line_number(),
            self.rule.code,
            self.at.span.start,
        )
    }
}

/// "did you mean `x`?" if there is a `guess`, else `otherwise`.
pub(super) fn did_you_mean(guess: Option<&str>, otherwise: impl Into<String>) -> String {
    guess.map_or_else(
        || otherwise.into(),
        |guess| format!("did you mean `{}`?", crate::text::excerpt(guess)),
    )
}
