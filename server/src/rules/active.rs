//! The `ACTIVE` file.

use super::catalog::{INVALID_ACTIVE, UNREAD_FIELD};
use super::finding::did_you_mean;
use super::{Finding, Severity};
use crate::text::{BOM, excerpt, nearest};
use crate::workspace::Shared;
use crate::workspace::layout::ACTIVE;

pub(super) fn check(shared: &Shared, findings: &mut Vec<Finding>) {
    findings.extend(byte_order_mark(shared));
    let Some((document, text)) = shared.document(ACTIVE).zip(shared.active_text()) else {
        return;
    };
    let at = document.at(text);
    if shared.active().is_none() {
        let fault = if text.contains(['\n', '\r']) {
            "has more than one line"
        } else {
            "is a path, not a slug"
        };
        let help = "write only the name of one folder in work/";
        findings.push(Finding::new(
            &INVALID_ACTIVE,
            at,
            format!("ACTIVE {fault}"),
            help,
        ));
    } else if !shared.slugs.contains(text) {
        let guess = nearest(text, shared.slugs.iter().map(String::as_str));
        let help = did_you_mean(guess, "name a folder in work/, or empty the file");
        let finding = Finding::new(
            &INVALID_ACTIVE,
            at,
            format!("there is no workspace `{}`", excerpt(text)),
            help,
        );
        findings.push(finding.lowered_to(Severity::Warning));
    }
}

/// Editors hide the mark and leave it out of their buffers. So only the disk's text shows it, and no edit removes it.
fn byte_order_mark(shared: &Shared) -> Option<Finding> {
    let file = shared.files.get(ACTIVE)?;
    if !file.saved()?.text().starts_with(BOM) {
        return None;
    }
    let problem =
        "ACTIVE starts with a byte order mark, which the engine takes for part of the slug";
    let help = "save the file as UTF-8 without a BOM (in Vim, `:set nobomb`), or delete it and write it anew";
    Some(Finding::new(
        &UNREAD_FIELD,
        file.first_line(),
        problem,
        help,
    ))
}
