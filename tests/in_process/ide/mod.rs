//! Hover, completion and code actions. How they cross the protocol is tested in
//! `tests/integration/lsp`.

mod actions;
mod completion;
mod hover;

const STATE: &str = "state.md";
const QUESTIONS: &str = "questions.md";
const PAUSED: &str = "//- use table-pause";
/// The question on which [`PAUSED`] waits, and one that is merely open there.
const HOLDER: &str = "q-2026-03-05-001";
const ADVISORY: &str = "q-2026-03-05-002";
