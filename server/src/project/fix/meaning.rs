//! What `state.md` and `questions.md` mean, in a form that can be compared before and after a fix.

use std::collections::HashMap;

use crate::markdown::{FenceProblem, stray_fences};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::next_action::{Owner, find_rejection};
use crate::model::questions::{Name, Question, Questions};
use crate::model::{Key, State};
use crate::text::Span;
use crate::workspace::Workspace;

/// The facts of one version of a file. A file of another name has none.
#[derive(Default)]
pub(super) struct Meaning {
    facts: HashMap<Subject, Fact>,
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Question(String),
    /// Rows without an id are told apart by their order.
    RowWithoutId(usize),
    Pause(String),
    CursorField(&'static str),
}

#[derive(Default)]
struct Fact {
    values: Vec<Option<String>>,
    /// The offset of each block, row or line that states it.
    starts: Vec<usize>,
}

impl Meaning {
    /// What the file called `name` would mean in `workspace` if it had this `text`.
    pub fn read(workspace: &Workspace, name: &str, text: &str) -> Self {
        // A file that was saved with a fence around all of it means what stands in the fence.
        let body = match stray_fences(text).first() {
            Some(fence) if fence.problem == FenceProblem::WrapsFile => fence.hidden,
            _ => text,
        };
        let mut meaning = Self::default();
        match name {
            STATE => meaning.read_state(workspace, text, body),
            QUESTIONS => meaning.read_questions(workspace, text, body),
            _ => {}
        }
        meaning
    }

    fn read_state(&mut self, workspace: &Workspace, text: &str, body: &str) {
        let state = State::parse(body);
        for key in Key::all().filter(|&key| key != Key::QuestionId) {
            let Some(field) = state.get(key) else {
                continue;
            };
            let value = match key {
                Key::NextAction => meant_action(field.value, Owner::new(&workspace.slug, &state)),
                _ => field.value.to_owned(),
            };
            let fact = Fact {
                values: vec![Some(value)],
                starts: vec![Span::locate(field.line, text).start],
            };
            self.facts.insert(Subject::CursorField(key.name()), fact);
        }
        for pause in &state.pauses {
            let id_start = Span::locate(pause.id, text).start;
            let line_start = text[..id_start].rfind('\n').map_or(0, |end| end + 1);
            let fact = self.facts.entry(Subject::Pause(pause.id.into()));
            fact.or_default().starts.push(line_start);
        }
    }

    fn read_questions(&mut self, workspace: &Workspace, text: &str, body: &str) {
        let questions = Questions::parse(body);
        let state = workspace.state().map(|state| state.model);
        for (index, question) in questions.question_list(state).iter().enumerate() {
            let subject = match question.id {
                "" => Subject::RowWithoutId(index),
                id => Subject::Question(id.into()),
            };
            let extents = question.extents();
            let fact = Fact {
                values: question_values(question),
                starts: extents.map(|it| Span::locate(it, text).start).collect(),
            };
            self.facts.insert(subject, fact);
        }
    }

    /// The offsets at which the facts are stated, sorted.
    pub fn starts(&self) -> Vec<usize> {
        let mut starts = Vec::new();
        for fact in self.facts.values() {
            starts.extend(&fact.starts);
        }
        starts.sort_unstable();
        starts
    }

    /// None if `after` means the same. Otherwise the offsets of the facts that it changes or lacks,
    /// which are none if it only adds some.
    pub fn changes(&self, after: &Self) -> Option<Vec<usize>> {
        let mut starts = Vec::new();
        for (subject, fact) in &self.facts {
            if after.facts.get(subject).map(|it| &it.values) != Some(&fact.values) {
                starts.extend(&fact.starts);
            }
        }
        if starts.is_empty() && after.facts.len() == self.facts.len() {
            None
        } else {
            Some(starts)
        }
    }
}

/// "Run `/rite-build`" and `/rite-build` are one action.
fn meant_action(action: &str, owner: Owner) -> String {
    let corrected = find_rejection(action, owner).and_then(|rejection| rejection.corrected);
    corrected.unwrap_or_else(|| action.to_owned())
}

fn question_values(question: &Question) -> Vec<Option<String>> {
    let mut values = vec![Some(question.repeats.len().to_string())];
    for name in Name::ALL {
        if matches!(name, Name::Status | Name::Gate) {
            // The block's and the row's each count, and only as far as the key's line goes.
            values.extend(question.values(name).map(|value| value.map(String::from)));
        } else {
            values.push(question.text(name));
        }
    }
    values
}
