//! Whether a fix changes what `state.md` or `questions.md` means, and where.

use std::collections::HashSet;

use crate::markdown::{FenceProblem, Scan, stray_fences};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::next_action::{Owner, find_rejection};
use crate::model::questions::{Name, Question, Questions};
use crate::model::{CursorField, Key, Pause, State};
use crate::text::Span;
use crate::workspace::{Version, Workspace, diff};

/// One version of a file, read for its facts: the questions, or the pauses and the fields of the
/// cursor. A file of another name has none.
pub(super) struct Meaning<'a> {
    workspace: &'a Workspace,
    text: &'a str,
    state: Option<State<'a>>,
    questions: Option<Questions<'a>>,
}

impl<'a> Meaning<'a> {
    /// What the file called `name` would mean in `workspace` if it had this `text`.
    pub fn read(workspace: &'a Workspace, name: &str, text: &'a str) -> Self {
        // A file that was saved with a fence around all of it means what stands in the fence.
        let body = match stray_fences(&Scan::new(text)).first() {
            Some(fence) if fence.problem == FenceProblem::WrapsFile => fence.hidden,
            _ => text,
        };
        Self {
            workspace,
            text,
            state: (name == STATE).then(|| State::parse(body)),
            questions: (name == QUESTIONS).then(|| Questions::parse(body)),
        }
    }

    fn version(&self) -> Version<'_> {
        match &self.questions {
            Some(questions) => {
                let state = self.workspace.state().map(|state| state.model);
                Version::from_questions(questions.question_list(state))
            }
            None => self
                .state
                .as_ref()
                .map(Version::from_state)
                .unwrap_or_default(),
        }
    }

    /// The offset of each block, row or line that states a fact, sorted.
    pub fn starts(&self) -> Vec<usize> {
        // All its facts are what it has over an empty file.
        let nothing = Self::read(self.workspace, "", "");
        let mut starts = self.changes(&nothing).unwrap_or_default();
        starts.sort_unstable();
        starts
    }

    /// None if `after` means the same. Otherwise the offsets of the facts that it changes or lacks,
    /// which are none if it only adds some.
    pub fn changes(&self, after: &Meaning) -> Option<Vec<usize>> {
        let diff = diff(self.version(), after.version());
        let mut starts = Vec::new();
        let mut adds_facts = !diff.added_pauses.is_empty();
        for pair in &diff.questions {
            match (pair.before, pair.after) {
                (Some(old), Some(new)) if question_values(old) == question_values(new) => {}
                (Some(old), _) => starts.extend(old.extents().map(|it| self.offset_of(it))),
                (None, _) => adds_facts = true,
            }
        }
        for (_, pair) in &diff.cursor {
            match (pair.before, pair.after) {
                (Some(old), Some(new)) if self.meant_value(old) == after.meant_value(new) => {}
                (Some(old), _) => starts.push(self.offset_of(old.line)),
                (None, _) => adds_facts = true,
            }
        }
        if let Some(state) = &self.state {
            let removed: HashSet<&str> = diff.removed_pauses.into_iter().collect();
            for pause in &state.pauses {
                if removed.contains(pause.id) {
                    starts.push(self.start_of_id_line(pause));
                }
            }
        }
        if starts.is_empty() && !adds_facts {
            None
        } else {
            Some(starts)
        }
    }

    fn offset_of(&self, part: &str) -> usize {
        Span::locate(part, self.text).start
    }

    fn start_of_id_line(&self, pause: &Pause) -> usize {
        let above = &self.text[..self.offset_of(pause.id)];
        above.rfind('\n').map_or(0, |end| end + 1)
    }

    /// "Run `/rite-build`" and `/rite-build` are one action.
    fn meant_value(&self, field: &CursorField) -> String {
        if field.key == Key::NextAction
            && let Some(state) = &self.state
            && let Some(rejection) =
                find_rejection(field.value, Owner::new(&self.workspace.slug, state))
            && let Some(corrected) = rejection.corrected
        {
            return corrected;
        }
        field.value.to_owned()
    }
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
