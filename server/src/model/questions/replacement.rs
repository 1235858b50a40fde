//! The question with which a person replaces an entry of `decisions.md` or `assumptions.md`. Those
//! files are the agent's, so the change is recorded as an answer.

use super::{Name, Question};
use crate::model::records::file_of_record;

const LEAD: &str = "What replaces ";
const QUOTE: &str = "? It said: ";

/// The wording of the question that replaces the entry `id`, whose first line is `gist`.
pub fn replacement_wording(id: &str, gist: &str) -> String {
    format!("{LEAD}{id}{QUOTE}{gist}")
}

impl Question<'_> {
    /// The id of the entry that this question replaces, and what that said. An agent's own question
    /// may have the entry as its `impact` too, so it is the wording that tells.
    pub fn replaced_record(&self) -> Option<(String, String)> {
        let [in_block, _] = self.values(Name::Question);
        in_block?.strip_prefix(LEAD.trim_end())?;
        let wording = self.text(Name::Question)?;
        let (id, gist) = wording.strip_prefix(LEAD)?.split_once(QUOTE)?;
        file_of_record(id)?;
        Some((id.into(), gist.into()))
    }
}
