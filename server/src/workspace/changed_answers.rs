//! Answers with which a person has overturned what the agent had gone by. No part of DevRites
//! compares answers, so unless the agent is told, a GO ships over them.

use std::collections::{HashMap, HashSet};

use super::{BuiltSlices, Links, Workspace, layout};
use crate::model::Phase;
use crate::model::agreements::Subject;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::ids::{self, Family};
use crate::model::journal::{JournalEntry, Overturn};
use crate::model::question_id::question_ids_in;
use crate::model::questions::{Gate, Name, Question, Status};
use crate::model::tasks::slice_number_at_start;
use crate::text::{excerpt, one_line, without_format};

/// An answer that overturns something, and that the agent has not dealt with.
#[derive(Clone, Copy, Debug)]
pub struct ChangedAnswer<'a> {
    pub question: &'a Question<'a>,
    pub entry: &'a JournalEntry,
    pub overturn: &'a Overturn,
}

impl<'a> ChangedAnswer<'a> {
    /// The id of what it overturns. That is its own, if the agent went ahead on the recommendation.
    pub fn earlier_id(self) -> &'a str {
        self.entry.supersedes.as_deref().unwrap_or(self.question.id)
    }

    pub fn subject(self) -> Subject<'a> {
        Subject {
            id: self.question.id,
            question: self.entry.question.as_deref(),
            text: &self.entry.text,
        }
    }

    /// What has changed, with both texts quoted.
    pub fn describe(self) -> String {
        let quoted = |text: &str| excerpt(&one_line(text)).into_owned();
        let (id, earlier_id) = (excerpt(self.question.id), excerpt(self.earlier_id()));
        let (before, after) = (quoted(&self.overturn.text), quoted(&self.entry.text));
        if id == earlier_id {
            format!("the agent assumed \"{before}\", but the answer to {id} is \"{after}\"")
        } else {
            format!("{id} changes {earlier_id} from \"{before}\" to \"{after}\"")
        }
    }

    /// The built slices that rest on what it overturns. None if it names no slice, so that any of
    /// them may.
    pub fn built_slices(self, links: &Links) -> Option<Vec<String>> {
        let mut slices = links.slices_resting_on(self.earlier_id());
        slices.extend(links.slices_resting_on(self.question.id));
        if slices.is_empty() {
            return None;
        }
        slices.retain(|slice| slice.is_built() == Some(true));
        let mut ids = Vec::from_iter(slices.iter().map(|slice| slice.id.clone()));
        ids.sort();
        ids.dedup();
        Some(ids)
    }
}

impl BuiltSlices {
    /// The recommendation of `question`, if the agent has built its slice on that without waiting
    /// for an answer. It does so for the gates that need no pause.
    pub fn assumed_answer(&self, question: &Question) -> Option<String> {
        if !matches!(question.gate(), Some(Gate::Advisory | Gate::Validating)) {
            return None;
        }
        let slices = question.text(Name::Slice)?;
        let mut numbers = Vec::from_iter(slice_number_at_start(&slices));
        for mention in ids::scan(&slices).filter(|it| it.id.family == Family::Slice) {
            numbers.push(mention.id.number);
        }
        if !numbers.iter().any(|&number| self.contains(number)) {
            return None;
        }
        let recommended = question.choices().into_iter().find(|it| it.recommended)?;
        Some(recommended.text)
    }
}

impl Workspace {
    /// What each of the questions `ids` overturns, now that it has been closed. Before `build`,
    /// nothing rests on an answer that the next phase would not read anew.
    pub fn overturned_by(&self, ids: &[&str]) -> Vec<Option<Overturn>> {
        let (built, citations) = (BuiltSlices::new(self), self.citation_counts());
        let has_work = self.has_work_to_overturn();
        let mut overturns = Vec::new();
        for id in ids {
            let question = self.question_list().get(id).filter(|_| has_work);
            let earlier = question.and_then(|it| self.earlier_if_different(it, &built));
            overturns.push(earlier.map(|text| Overturn {
                text,
                mentions: citations.get(id).copied().unwrap_or(0),
            }));
        }
        overturns
    }

    /// What the agent had gone by, unless the closed `question` says the same.
    fn earlier_if_different(&self, question: &Question, built: &BuiltSlices) -> Option<String> {
        let earlier = if let Some(earlier) = self.question_list().predecessor_of(question) {
            earlier.outcome()?;
            earlier.text(Name::Answer).unwrap_or_default()
        } else if let Some((_, gist)) = question.replaced_record() {
            gist
        } else if question.status() == Some(Status::Answered) {
            built.assumed_answer(question)?
        } else {
            return None;
        };
        let answer = question.text(Name::Answer).unwrap_or_default();
        (!means_the_same(&earlier, &answer)).then_some(earlier)
    }

    /// The answers that have overturned something, and that the agent has not cited since.
    pub fn unapplied_answers(&self) -> Vec<ChangedAnswer<'_>> {
        let mut changed = Vec::new();
        if !self.journal.has_overturns() || self.phase() == Some(Phase::Done) {
            return changed;
        }
        let questions = self.question_list();
        let successors = questions.successors();
        let citations = self.citation_counts();
        let mut seen = HashSet::new();
        for entry in &self.journal.entries {
            let (Some(overturn), Some(question)) = (&entry.overturns, questions.get(&entry.id))
            else {
                continue;
            };
            let answer = ChangedAnswer {
                question,
                entry,
                overturn,
            };
            let is_superseded = successors.get(question.id).is_some_and(|it| !it.is_open());
            if entry.stands_in(question)
                && !is_superseded
                && citations.get(question.id).copied().unwrap_or(0) <= overturn.mentions
                && !self.journal.agreements.is_agreed(answer.subject())
                && seen.insert(question.id)
            {
                changed.push(answer);
            }
        }
        changed
    }

    /// How often each question is named in the files that only the agent writes.
    fn citation_counts(&self) -> HashMap<&str, usize> {
        let mut counts = HashMap::new();
        for document in self.documents() {
            let name = document.name();
            if name != QUESTIONS && name != STATE && layout::is_markdown(name) {
                for id in question_ids_in(document.text()) {
                    *counts.entry(id).or_default() += 1;
                }
            }
        }
        counts
    }

    /// A repair may have taken the workspace back to `plan`, with its slices still built.
    fn has_work_to_overturn(&self) -> bool {
        let is_ticked = self
            .document(STATE)
            .is_some_and(|it| !it.slice_ticks().built.is_empty());
        self.phase() != Some(Phase::Done) && (self.phase() >= Some(Phase::Build) || is_ticked)
    }
}

/// "yes" is no change from "Yes."
fn means_the_same(left: &str, right: &str) -> bool {
    let significant = |text: &str| -> String {
        let chars = without_format(text.trim_end_matches(['.', '!', ' ']));
        chars.flat_map(char::to_lowercase).collect()
    };
    significant(left) == significant(right)
}
