//! The `ACTIVE` file.

use super::catalog::{INVALID_ACTIVE, UNREAD_FIELD};
use super::context::RuleContext;
use super::finding::Finding;
use super::severity::Severity;
use super::suggestions::did_you_mean;
use crate::text::{BOM, excerpt, nearest};
use crate::workspace::Shared;
use crate::workspace::layout::ACTIVE;

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    findings.extend(byte_order_mark(context.shared));
    findings.extend(invalid_slug(context.shared));
}

/// Editors leave the mark out of their buffers. So this reads the saved text, and offers no fix,
/// since no edit of the buffer would remove the mark.
fn byte_order_mark(shared: &Shared) -> Option<Finding> {
    let file = shared.files.get(ACTIVE)?;
    if !file.saved()?.text().starts_with(BOM) {
        return None;
    }
    let at = file.first_line();
    let problem =
        "ACTIVE starts with a byte order mark, which the engine takes for part of the slug";
    let help = "save the file as UTF-8 without a BOM (in Vim, `:set nobomb`), \
                or delete it and write it anew";
    Some(Finding::new(&UNREAD_FIELD, at, problem, help))
}

fn invalid_slug(shared: &Shared) -> Option<Finding> {
    let text = shared.active_text()?;
    let at = shared.document(ACTIVE)?.at(text);
    if shared.active().is_none() {
        let problem = if text.contains(['\n', '\r']) {
            "ACTIVE has more than one line"
        } else {
            "ACTIVE is a path, not a slug"
        };
        let help = "write only the name of one folder in work/";
        return Some(Finding::new(&INVALID_ACTIVE, at, problem, help));
    }
    if shared.slugs.contains(text) {
        return None;
    }
    let suggestion = nearest(text, shared.slugs.iter().map(String::as_str));
    let problem = format!("there is no workspace `{}`", excerpt(text));
    let help = did_you_mean(suggestion, "name a folder in work/, or empty the file");
    Some(Finding::new(&INVALID_ACTIVE, at, problem, help).lowered_to(Severity::Warning))
}
