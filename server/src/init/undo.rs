//! What a file would hold without our share of it.

use super::helix;
use super::receipt::{Record, Share};
use crate::hook::install::settings;
use crate::text::lines_at_end;

pub enum Undone {
    Text(String),
    NoFile,
    /// The user has changed our share, so it is theirs now.
    Changed,
}

/// Why a file that now holds `text` cannot be parsed. The words follow "it".
pub fn syntax_error(share: Share, text: &str) -> Option<String> {
    match share {
        Share::Hook => settings::without_hook(text).err().map(|it| it.to_string()),
        Share::Language => helix::parse(text).err(),
        Share::Whole | Share::Lines => None,
    }
}

/// Undoes `record` in a file that now holds `text`.
pub fn undo(record: &Record, text: &str, is_link: bool) -> Undone {
    // The user has moved it among their dotfiles, where it must not go missing.
    let is_adopted = is_link && !record.was_link;
    let may_go = record.before.is_none() && !is_adopted;
    if text == record.written {
        match &record.before {
            Some(before) => return Undone::Text(before.clone()),
            None if may_go => return Undone::NoFile,
            None => {}
        }
    }
    let before = record.before.as_deref().unwrap_or_default();
    let rest = match record.share {
        _ if record.before.as_deref() == Some(text) => Some(text.into()),
        Share::Whole => None,
        Share::Hook => without_hook(text, before, &record.written),
        Share::Language if !helix::has_same_keys(text, &record.written) => None,
        Share::Language | Share::Lines => without_lines(text, before, &record.written),
    };
    match rest {
        Some(rest) if may_go && matches!(rest.trim(), "" | "{}") => Undone::NoFile,
        Some(rest) => Undone::Text(rest),
        None => Undone::Changed,
    }
}

fn without_lines(text: &str, before: &str, written: &str) -> Option<String> {
    let place = lines_at_end::find(text, lines_at_end::appended(before, written)?)?;
    Some(format!("{}{}", &text[..place.start], &text[place.end..]))
}

/// A host rewrites its settings in a layout of its own, so the entries are compared as values.
fn without_hook(text: &str, before: &str, written: &str) -> Option<String> {
    // The hook was there already, and we only brought it up to date.
    if !settings::our_entries(before).is_empty() {
        return Some(text.into());
    }
    let ours = settings::our_entries(written);
    if !settings::our_entries(text)
        .iter()
        .all(|it| ours.contains(it))
    {
        return None;
    }
    settings::without_hook(text).ok()
}
