//! The guard of what limits an unattended run, `raised-counter`: the two counters of `state.md`,
//! and the settings of `AFK`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::revision::{EarlierText, Revision};
use crate::markdown::unwrap_markup;
use crate::model::afk::{AFK_KEYS, AfkKey, AfkSetting, AfkType};
use crate::model::artifact::STATE;
use crate::model::questions::Gate;
use crate::model::{Key, Phase, State};
use crate::rules::catalog::RAISED_COUNTER;
use crate::rules::finding::{Finding, Subject};
use crate::rules::history::first_changed_line;
use crate::text::{is_digits, nearest, words};
use crate::workspace::layout::AFK;
use crate::workspace::{Document, Location, Model, Parsed, Shared};

const COUNTERS: [Key; 2] = [Key::AfkSlicesRemaining, Key::SequenceRemaining];
/// Autocomplete sets the first two by itself, and the last is no longer read.
const UNGUARDED_KEYS: [&str; 3] = ["mode", "max_parallel", "expires_at"];
const DEFAULT_MAX_WORKSPACES: f64 = 5.0;

/// How much a setting lets the agent do.
#[derive(Clone, Debug, PartialEq)]
enum Allowance {
    /// A flag counts as 0 or 1.
    Amount(f64),
    Gates(BTreeSet<Gate>),
    /// The command that calls the person. It can only be the same, or not.
    Notice(Option<String>),
}

impl Allowance {
    fn exceeds(&self, limit: &Self) -> bool {
        match (self, limit) {
            (Self::Amount(new), Self::Amount(limit)) => new > limit,
            (Self::Gates(new), Self::Gates(limit)) => !new.is_subset(limit),
            (_, Self::Notice(None)) => false,
            _ => self != limit,
        }
    }
}

/// What one text says of a limit.
#[derive(Default)]
struct Reading {
    /// None if the text does not set it.
    at: Option<Location>,
    /// Of a malformed value, what it plainly means: 3 for `3 (reset)`.
    allowance: Option<Allowance>,
    is_sound: bool,
}

impl Reading {
    /// What a change to this is judged by: the last sound value, else what it seems to mean.
    fn or_last_sound<'a>(
        self,
        earlier: impl Iterator<Item = &'a EarlierText>,
        read: impl Fn(&Arc<Document>) -> Self,
    ) -> Self {
        if self.is_sound {
            return self;
        }
        for text in earlier {
            let reading = read(&text.document);
            if reading.is_sound && (self.at.is_some() || text.is_of_this_turn) {
                return reading;
            }
        }
        self
    }

    fn text(&self) -> Option<&str> {
        Some(self.at.as_ref()?.text())
    }

    fn with_old_line(&self, finding: Finding) -> Finding {
        let line = self.at.as_ref().map(|at| {
            let document = &at.document;
            document.locate(document.line_around(at.span.start))
        });
        finding.with_related(line, "as it was")
    }
}

pub(super) fn check_counters(revision: &Revision, findings: &mut Vec<Finding>) {
    if !revision.has_changed(STATE) {
        return;
    }
    for key in COUNTERS {
        findings.extend(raised_counter(revision, key));
    }
}

pub(super) fn has_lost_a_counter(earlier: &Arc<Document>, present: Option<&Arc<Document>>) -> bool {
    let is_sound = |document, key| read_counter(document, key).is_sound;
    let mut keys = COUNTERS.into_iter();
    keys.any(|key| is_sound(Some(earlier), key) && !is_sound(present, key))
}

fn raised_counter(revision: &Revision, key: Key) -> Option<Finding> {
    let before = read_counter(revision.before.document(STATE), key);
    let after = read_counter(revision.after.document(STATE), key);
    if before.text() == after.text() {
        return None;
    }
    let earlier = revision.earlier_texts(STATE);
    let before = before.or_last_sound(earlier, |text| read_counter(Some(text), key));
    // To set a counter for the first time raises nothing.
    let Some(Allowance::Amount(old)) = before.allowance else {
        return None;
    };
    let name = key.name();
    let (at, problem) = match (after.at, after.allowance) {
        (Some(at), Some(Allowance::Amount(new))) if new > old && !is_reset(revision, key, new) => {
            (at, format!("this call raises `{name}` from {old} to {new}"))
        }
        (None, _) if key == Key::AfkSlicesRemaining && revision.shared.is_afk() => (
            revision.place_of_removal(&before.at.as_ref()?.document),
            format!("this call removes `{name}` while AFK is on"),
        ),
        _ => return None,
    };
    let help =
        format!("keep it at {old} or lower; only a person gives more, so stop when it is spent");
    let finding = Finding::new(&RAISED_COUNTER, at, problem, help);
    Some(before.with_old_line(finding.about(Subject::CursorField(key))))
}

/// After `vet`, autocomplete sets the counter to the number of slices to build, whatever was left.
fn is_reset(revision: &Revision, key: Key, new: f64) -> bool {
    let phases = [revision.before.phase(), revision.after.phase()];
    let unbuilt = revision.after.slice_progress().map_or(0, |it| it.unbuilt());
    key == Key::AfkSlicesRemaining
        && (phases.contains(&Some(Phase::Vet)) || revision.shared.is_autocompleting())
        && new <= unbuilt as f64
}

fn read_counter(document: Option<&Arc<Document>>, key: Key) -> Reading {
    let Some(state) = document.and_then(Parsed::<State>::new) else {
        return Reading::default();
    };
    let Some(field) = state.get_set(key) else {
        return Reading::default();
    };
    // Whoever resolves a merge conflict may take either side.
    let has_conflict = !state.document.conflict_markers().is_empty();
    Reading {
        at: Some(state.at(field.value_or_line())),
        allowance: leading_amount(field.value).filter(|_| !has_conflict),
        is_sound: is_digits(field.value) && !has_conflict,
    }
}

fn leading_amount(value: &str) -> Option<Allowance> {
    let value = unwrap_markup(value).trim_start_matches(['"', '\'', '+']);
    let mut parts = value.split(|c: char| !c.is_ascii_digit() && c != '.');
    parts.next()?.parse().ok().map(Allowance::Amount)
}

/// To create `AFK` is autocomplete's job, and to delete it only ends the unattended run.
pub(super) fn check_afk(before: &Shared, after: &Shared, earlier: &[EarlierText]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(document) = after.document(AFK) else {
        return findings;
    };
    for key in guarded_keys() {
        let was = read_setting(before.document(AFK), key);
        let is = read_setting(Some(document), key);
        if was.text() == is.text() && was.allowance == is.allowance {
            continue;
        }
        let mut was = was.or_last_sound(earlier.iter(), |text| read_setting(Some(text), key));
        if was.at.is_none() && before.document(AFK).is_some_and(|it| !has_typo_of(it, key)) {
            was.allowance = Some(default_allowance(key, before.is_autocompleting()));
        }
        let allowance = match is.at {
            Some(_) => is.allowance,
            None => Some(default_allowance(key, true)),
        };
        let (Some(old), Some(new)) = (&was.allowance, allowance) else {
            continue;
        };
        let is_put_back = earlier
            .iter()
            .any(|text| read_setting(Some(&text.document), key).allowance.as_ref() == Some(&new));
        if !new.exceeds(old) || is_put_back {
            continue;
        }
        let verb = match (&is.at, old) {
            (None, _) => "removes",
            (_, Allowance::Notice(_)) => "changes",
            _ => "widens",
        };
        let at = is.at.unwrap_or_else(|| match before.document(AFK) {
            Some(old_text) => first_changed_line(old_text, document),
            None => document.first_line(),
        });
        let problem = format!("this call {verb} `{}`, which the user has set", key.name);
        let help = "keep it as it was; if the limit stops you, stop and tell the user";
        findings.push(was.with_old_line(Finding::new(&RAISED_COUNTER, at, problem, help)));
    }
    findings
}

pub(super) fn has_lost_a_limit(
    earlier: &Arc<Document>,
    present: Option<&Arc<Document>>,
    or_widened: bool,
) -> bool {
    guarded_keys().any(|key| {
        let (was, is) = (read_setting(Some(earlier), key), read_setting(present, key));
        let is_kept = match (&was.allowance, &is.allowance) {
            (Some(old), Some(new)) => is.is_sound && !(or_widened && new.exceeds(old)),
            _ => false,
        };
        was.is_sound && !is_kept
    })
}

fn guarded_keys() -> impl Iterator<Item = &'static AfkKey> {
    let keys = AFK_KEYS.iter();
    keys.filter(|key| !UNGUARDED_KEYS.contains(&key.name))
}

fn settings_of(document: &Document) -> &[AfkSetting<'_>] {
    match document.model() {
        Model::Afk(settings) => settings,
        _ => &[],
    }
}

fn read_setting(document: Option<&Arc<Document>>, key: &AfkKey) -> Reading {
    let Some(document) = document else {
        return Reading::default();
    };
    let settings = settings_of(document).iter();
    let mut uses = settings.filter(|setting| setting.key.eq_ignore_ascii_case(key.name));
    let Some(setting) = uses.next() else {
        return Reading::default();
    };
    let value = setting.value.unwrap_or_default();
    let whole = [&[value], &setting.continuation[..]].concat().join(" ");
    let allowance = match key.value {
        AfkType::Integer(_) | AfkType::Number => leading_amount(value),
        AfkType::OneOf(_) => match value.to_ascii_lowercase().parse::<bool>() {
            Ok(is_on) => Some(Allowance::Amount(f64::from(u8::from(is_on)))),
            Err(_) => None,
        },
        AfkType::Gates => Some(Allowance::Gates(
            words(&whole).filter_map(Gate::parse).collect(),
        )),
        AfkType::Anything => Some(Allowance::Notice(Some(whole))),
    };
    let is_sound =
        setting.value.is_some() && setting.mismatch(key.value).is_none() && uses.next().is_none();
    Reading {
        at: Some(document.at(if value.is_empty() { setting.key } else { value })),
        // What a misspelt gate meant cannot be told, and we ask for that mend.
        allowance: allowance.filter(|it| is_sound || matches!(it, Allowance::Amount(_))),
        is_sound,
    }
}

/// Whether a line was meant to set `key`, as `alow_gates:` or `allow_gates =` was.
fn has_typo_of(document: &Document, key: &AfkKey) -> bool {
    settings_of(document).iter().any(|setting| {
        let written = setting
            .key
            .split([' ', '\t', '='])
            .next()
            .unwrap_or_default();
        AfkKey::named(setting.key).is_none() && nearest(written, [key.name]).is_some()
    })
}

/// What holds where `AFK` does not set `key`.
fn default_allowance(key: &AfkKey, is_autocompleting: bool) -> Allowance {
    match key.value {
        AfkType::Gates => Allowance::Gates([Gate::Advisory].into()),
        AfkType::Anything => Allowance::Notice(None),
        AfkType::OneOf(_) => Allowance::Amount(f64::from(u8::from(is_autocompleting))),
        _ if key.name == "max_workspaces" => Allowance::Amount(DEFAULT_MAX_WORKSPACES),
        AfkType::Integer(_) | AfkType::Number => Allowance::Amount(f64::INFINITY),
    }
}
