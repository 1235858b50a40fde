//! Telling which findings only follow from a stray fence.

use std::collections::HashSet;

use super::hidden::HiddenItem;
use crate::markdown::{Heading, unfenced};
use crate::model::Key;
use crate::model::artifact::STATE;
use crate::rules::catalog::{
    AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION, INCOMPLETE_QUESTION, INVALID_GATE,
    INVALID_PHASE, INVALID_QUESTION_STATUS, INVALID_REQUIREMENT, OUTDATED_SCHEMA, TASK_GRAPH,
    UNDEFINED_ID, UNKNOWN_STATUS,
};
use crate::rules::{Finding, Rule};
use crate::text::Span;
use crate::workspace::Document;

/// The rules that report a missing field of the cursor, each with the key of that field.
static CURSOR_KEY_RULES: [(&Rule, Key); 4] = [
    (&INVALID_PHASE, Key::Phase),
    (&UNKNOWN_STATUS, Key::Status),
    (&OUTDATED_SCHEMA, Key::Schema),
    (&AWAITING_WITHOUT_QUESTION, Key::QuestionId),
];

/// What the stray fences of one document make other rules miss.
pub(super) struct Consequences<'a> {
    document: &'a Document,
    hidden_names: HashSet<&'a str>,
    hidden_keys: Vec<Key>,
    /// The visible start of each block that a fence cuts short, from its heading to the fence.
    cut_blocks: Vec<Span>,
}

impl<'a> Consequences<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            hidden_names: HashSet::new(),
            hidden_keys: Vec::new(),
            cut_blocks: Vec::new(),
        }
    }

    /// Records what the next fence hides. `text_above` reaches up to the stray fence before it.
    pub fn add_fence(&mut self, hidden: &[HiddenItem<'a>], text_above: Span) {
        for item in hidden {
            self.hidden_names.insert(item.name);
            if self.document.name() == STATE
                && let Some(key) = Key::parse(item.name)
                && !self.hidden_keys.contains(&key)
            {
                self.hidden_keys.push(key);
            }
        }
        let last_heading = unfenced(text_above.slice(self.document.text()))
            .filter(|line| starts_block(line))
            .last();
        if let Some(heading) = last_heading {
            let start = self.document.span(heading).start;
            self.cut_blocks.push(Span::new(start, text_above.end));
        }
    }

    /// Whether `finding` says that something is missing which one of the fences hides.
    pub fn include(&self, finding: &Finding) -> bool {
        let rule = finding.rule;
        if rule == &UNDEFINED_ID || rule == &AWAITING_UNKNOWN_QUESTION {
            return self.hidden_names.contains(finding.at.text());
        }
        if finding.at.path() != self.document.path() {
            return false;
        }
        if rule == &TASK_GRAPH || rule == &INVALID_GATE {
            // Only "there are no slices" and "there are no gates" are about something missing.
            return finding.problem.starts_with("there are no ");
        }
        for (key_rule, key) in &CURSOR_KEY_RULES {
            if rule == *key_rule {
                return self.hidden_keys.contains(key);
            }
        }
        if rule == &INCOMPLETE_QUESTION || rule == &INVALID_QUESTION_STATUS {
            return self.hides_question_fields() && self.is_in_cut_block(finding.at.span);
        }
        rule == &INVALID_REQUIREMENT && self.is_in_cut_block(finding.at.span)
    }

    fn hides_question_fields(&self) -> bool {
        self.hidden_names.contains("status") || self.hidden_names.contains("gate")
    }

    fn is_in_cut_block(&self, span: Span) -> bool {
        let blocks = &self.cut_blocks;
        let index = blocks.partition_point(|block| block.end <= span.start);
        blocks.get(index).is_some_and(|block| block.covers(span))
    }
}

/// A deeper heading, such as `#### Scenario:`, lies inside a block.
fn starts_block(line: &str) -> bool {
    Heading::parse(line).is_some_and(|heading| heading.level <= 3)
}
