//! What a rule reports: a finding, its fix, and its "did you mean" help.

use std::path::Path;
use std::sync::Arc;

use super::catalog::{Rule, Severity};
use crate::markdown::lost_wording;
use crate::model::{Key, NearMiss, ParseProblem, Replacement};
use crate::text::{Edit, Span, excerpt};
use crate::workspace::{Document, Location};

/// A way to fix a finding, by edits to its own file. `--fix` applies it unseen only if it is no
/// guess and loses no text.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether another outcome may be the right one, as with what a typo meant.
    pub is_guess: bool,
    /// Whether it drops a word or a tick. The title then says which.
    pub loses_text: bool,
}

impl Fix {
    /// `expendable` holds the words that the fix is there to replace, as `n/a` for no pause.
    fn new(document: &Document, mut title: String, edits: Vec<Edit>, expendable: &str) -> Self {
        let lost = edits.iter().find_map(|edit| {
            lost_wording(edit.span.slice(document.text()), &edit.text, expendable)
        });
        if let Some(lost) = lost {
            title += &format!(", dropping `{}`", excerpt(lost));
        }
        Self {
            title,
            loses_text: lost.is_some(),
            edits,
            is_guess: false,
        }
    }

    fn from_replacement(document: &Document, replacement: &Replacement) -> Self {
        let edit = Edit::replace(document.span(replacement.written), &replacement.respelt);
        let title = replacement.title.clone();
        Self {
            is_guess: replacement.is_guess,
            ..Self::new(document, title, vec![edit], replacement.expendable)
        }
    }
}

/// What a finding is about. Code that relates one finding to another goes by this and by their
/// places, so a message can be reworded freely.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Just the text that the finding marks. Most are about that.
    MarkedText,
    /// An id that was looked for, wherever it should be defined.
    Id(String),
    /// A field of the cursor, which may be absent.
    CursorField(Key),
    /// The file of this name as a whole, as when `tasks.md` has no slices.
    File(String),
    /// The files that the phase requires, and the workspace lacks.
    MissingFiles(Vec<&'static str>),
    /// The digest in `eng-review.md`.
    ReadinessDigest,
    /// All that is in this block of the finding's own file.
    Block(Span),
}

/// One problem, reported at its cause.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Whether it keeps the workspace in its phase, and so is an error under `--gate`.
    pub blocks: bool,
    /// Whether its cause is reported with the shared files, as an unreadable `principles.md` is.
    /// Such a finding counts towards the verdict, but is normally not shown.
    pub reported_elsewhere: bool,
    pub at: Location,
    pub subject: Subject,
    /// What other rules cannot judge until this is mended, such as the ids below an open fence.
    pub obscures: Vec<Subject>,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub help: String,
    /// What an agent is to do, where `help` is only for a person.
    pub agent_help: Option<&'static str>,
    /// Whether it only says what the present phase is there to do, so that an agent need not hear.
    pub is_left_to_phase: bool,
    /// Other places that help to explain it, each with a label.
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
        Self {
            rule,
            severity: rule.class.severity(),
            blocks: rule.class.blocks(),
            reported_elsewhere: false,
            at,
            subject: Subject::MarkedText,
            obscures: Vec::new(),
            problem: problem.into(),
            help: help.into(),
            agent_help: None,
            is_left_to_phase: false,
            related: Vec::new(),
            fix: None,
        }
    }

    /// A finding of `rule` for a problem that the parser found in `document`.
    pub fn from_problem(
        rule: &'static Rule,
        document: &Arc<Document>,
        problem: &ParseProblem,
    ) -> Self {
        let at = document.at(problem.at);
        let mut finding = Self::new(rule, at, &problem.problem, &problem.help);
        if problem.is_about_file {
            finding.subject = Subject::File(document.name().into());
        }
        for &(text, label) in &problem.related {
            finding = finding.with_related(document.at(text), label);
        }
        if let Some(replacement) = &problem.replacement {
            finding.fix = Some(Fix::from_replacement(document, replacement));
        }
        finding
    }

    /// A finding of `rule` for a line that the engine would not read, with its fix.
    pub fn from_near_miss(rule: &'static Rule, document: &Arc<Document>, miss: &NearMiss) -> Self {
        Self::from_problem(rule, document, &ParseProblem::from(miss.clone()))
    }

    /// Says what the finding is about, where that is more than the text that it marks.
    pub fn about(mut self, subject: Subject) -> Self {
        self.subject = subject;
        self
    }

    /// Gives an agent other advice than a person. `advice` says what that must never be.
    pub fn for_agent(mut self, help: &'static str) -> Self {
        self.agent_help = Some(help);
        self
    }

    /// Gives the finding a lower severity than its rule's. It then blocks nothing.
    pub fn lowered_to(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self.blocks = false;
        self
    }

    /// A finding that only informs: what it is about may block, but cannot be judged here.
    pub fn unverified(rule: &'static Rule, at: Location, problem: impl Into<String>) -> Self {
        Self::new(rule, at, problem, "only the engine's own check can tell")
            .lowered_to(Severity::Information)
    }

    /// Adds a related place. `None` adds nothing.
    pub fn with_related(
        mut self,
        at: impl Into<Option<Location>>,
        label: impl Into<String>,
    ) -> Self {
        if let Some(at) = at.into() {
            self.related.push((at, label.into()));
        }
        self
    }

    /// Adds a fix. Of the words that its `edits` replace, it may drop those in `expendable`.
    pub fn with_fix(
        mut self,
        title: impl Into<String>,
        edits: Vec<Edit>,
        expendable: &str,
    ) -> Self {
        self.fix = Some(Fix::new(&self.at.document, title.into(), edits, expendable));
        self
    }

    /// Adds a fix that replaces the finding's text with the guess `suggestion`, if there is one.
    pub fn with_suggested_fix(self, suggestion: Option<&str>) -> Self {
        let mut finding = self.with_correction(suggestion);
        if let Some(fix) = &mut finding.fix {
            fix.is_guess = true;
        }
        finding
    }

    /// Adds a fix that replaces the finding's text with what was plainly meant, if that is known.
    pub fn with_correction(self, meant: Option<&str>) -> Self {
        let Some(word) = meant else {
            return self;
        };
        let edit = Edit::replace(self.at.span, word);
        let written = self.at.text().to_owned();
        self.with_fix(
            format!("Change to `{}`", excerpt(word)),
            vec![edit],
            &written,
        )
    }

    /// What is wrong and what to do, on one line.
    pub fn message(&self) -> String {
        let joint = if self.problem.ends_with('?') {
            " "
        } else {
            "; "
        };
        [&self.problem, joint, &self.help].concat()
    }

    /// The key by which reports are sorted: path, line, code and offset.
    pub fn order(&self) -> (&Path, usize, &str, usize) {
        (
            self.at.path(),
            self.at.line_number(),
            self.rule.code,
            self.at.span.start,
        )
    }
}

/// Adds a finding of `rule` for each problem that the parser found in `document`.
pub(super) fn report_problems(
    rule: &'static Rule,
    document: &Arc<Document>,
    problems: &[ParseProblem],
    findings: &mut Vec<Finding>,
) {
    for problem in problems {
        findings.push(Finding::from_problem(rule, document, problem));
    }
}

const MAX_SUGGESTIONS: usize = 10;

/// Limits how many findings of one check get a suggestion.
///
/// A suggestion compares one name with all the others. Without a limit, a thousand unknown ids
/// beside a thousand questions would take a million comparisons on every keystroke.
#[derive(Default)]
pub(super) struct SuggestionBudget {
    used: usize,
}

impl SuggestionBudget {
    /// Runs `search`, unless the budget is used up.
    pub fn suggest<'a>(&mut self, search: impl FnOnce() -> Option<&'a str>) -> Option<&'a str> {
        self.used += 1;
        if is_within_budget(self.used) {
            search()
        } else {
            None
        }
    }
}

/// Whether the item with this number, counted from 1, may still get a suggestion.
pub(super) fn is_within_budget(number: usize) -> bool {
    number <= MAX_SUGGESTIONS
}

/// "did you mean `x`?" if there is a `suggestion`, else `fallback`.
pub(super) fn did_you_mean(suggestion: Option<&str>, fallback: impl Into<String>) -> String {
    match suggestion {
        Some(word) => format!("did you mean `{}`?", excerpt(word)),
        None => fallback.into(),
    }
}
