//! The lighter workflows of DevRites, which keep a few files in `work/` and no `state.md`.

use std::collections::BTreeMap;

use super::{File, layout};
use crate::model::artifact::{BRIEF, DECISIONS, EVIDENCE, PLAN, SPEC};
use crate::text::strip_prefix_any_case;

/// The file of `/rite-pressure-test`.
const INVESTIGATION_MAP: &str = "investigation-map.md";
/// The file of `/rite-dogfood`.
const DOGFOOD: &str = "dogfood.md";

/// Whether some lane explains each Markdown file among the `files` of a folder.
pub(super) fn explain(files: &BTreeMap<String, File>) -> bool {
    let mut names = files.keys().filter(|name| layout::is_markdown(name));
    names.all(|name| match name.as_str() {
        // `/rite-quick` writes the first two.
        BRIEF | EVIDENCE | INVESTIGATION_MAP | DOGFOOD => true,
        DECISIONS => files.contains_key(INVESTIGATION_MAP),
        SPEC | PLAN => has_fast_mark(files, SPEC) || has_fast_mark(files, PLAN),
        _ => false,
    })
}

/// Only this line tells the spec and the plan of `/rite-fast` from those of a workspace.
fn has_fast_mark(files: &BTreeMap<String, File>, name: &str) -> bool {
    let document = files.get(name).and_then(File::document);
    let Some(lane) = document.and_then(|document| document.scan().field("Lane")) else {
        return false;
    };
    strip_prefix_any_case(lane, "fast").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
