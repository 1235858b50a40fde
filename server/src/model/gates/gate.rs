//! One gate, and whether it is met.

use super::re2;
use crate::markdown::unticked;
use crate::model::attribute::{Attribute, id_and_title};
use crate::model::digest::{Digest, is_digest};
use crate::model::{ParseProblem, is_digits, relative_path};

const CHECK: &str = "CHECK";
const EXPECT: &str = "EXPECT";
const CWD: &str = "CWD";
const EVIDENCE: &str = "EVIDENCE";
const AUTOMATIC: &str = "automatic-evidence=";

/// A value is empty if its attribute is absent.
#[derive(Clone, Debug)]
pub struct Gate<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub is_ticked: bool,
    pub check: &'a str,
    pub expect: &'a str,
    pub cwd: &'a str,
    pub evidence: &'a str,
    /// An attribute of later engines, which is part of their readiness digest.
    pub inputs: &'a str,
    /// The id on the line that abandons it.
    pub abandoned_at: Option<&'a str>,
    /// Whether attributes that belong to no gate follow it.
    pub(super) may_lack_attributes: bool,
}

/// How far a gate has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Met,
    Unticked,
    /// A manual gate is ticked, and does not say why.
    WithoutEvidence,
    /// A runnable gate is ticked, and its evidence is not the engine's.
    NotRun,
    /// The engine wrote the evidence, but for another definition or in another form.
    Outdated,
}

pub(super) fn is_known(name: &str) -> bool {
    [CHECK, EXPECT, CWD, EVIDENCE].contains(&name)
}

pub(super) fn is_from_later_engine(attribute: Attribute) -> bool {
    let version = attribute
        .value
        .strip_prefix(AUTOMATIC)
        .and_then(|rest| rest.split(';').next());
    !is_known(attribute.name)
        || (attribute.name == EVIDENCE && version.is_some_and(|version| version != "v1"))
}

impl<'a> Gate<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (mark, item) = line
            .trim_ascii_start()
            .strip_prefix("- [")?
            .split_at_checked(3)?;
        let (id, title) = id_and_title(item).filter(|_| matches!(mark, " ] " | "x] " | "X] "))?;
        let absent = &id[id.len()..];
        Some(Self {
            id,
            title: title.strip_prefix(' ')?.trim(),
            is_ticked: mark != " ] ",
            check: absent,
            expect: absent,
            cwd: absent,
            evidence: absent,
            inputs: absent,
            abandoned_at: None,
            may_lack_attributes: false,
        })
    }

    pub(super) fn set(&mut self, Attribute { name, value, .. }: Attribute<'a>) {
        match name {
            CHECK => self.check = unticked(value).unwrap_or(value),
            EXPECT => self.expect = value,
            CWD => self.cwd = value,
            EVIDENCE => self.evidence = value,
            "INPUTS" => self.inputs = value,
            _ => {}
        }
    }

    pub const fn is_runnable(&self) -> bool {
        !self.check.is_empty() && !self.expect.is_empty()
    }

    /// Whether the gate says what its writer meant, so that it is worth judging.
    pub fn is_whole(&self) -> bool {
        !self.may_lack_attributes && self.problems().next().is_none()
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = ParseProblem<'a>> + use<'a> {
        let half = (self.check.is_empty() != self.expect.is_empty() && !self.may_lack_attributes)
            .then(|| {
                let (has, lacks) = if self.check.is_empty() {
                    (EXPECT, CHECK)
                } else {
                    (CHECK, EXPECT)
                };
                let help = format!("add `{lacks}:`, or remove `{has}:` to make it a manual gate");
                ParseProblem::new(
                    self.id,
                    format!("the gate has `{has}:` but no `{lacks}:`"),
                    help,
                )
            });
        let pattern = re2::pattern_of(self.expect)
            .and_then(|pattern| re2::validate(pattern).err())
            .map(|cause| {
                let help = "mend it, or remove the outer slashes to expect plain text";
                ParseProblem::new(
                    self.expect,
                    format!("the pattern is not valid RE2: {cause}"),
                    help,
                )
            });
        let escape = relative_path::may_escape(self.cwd).then(|| {
            ParseProblem::new(
                self.cwd,
                format!("`{CWD}:` may lead out of the project"),
                "write a relative path without `..`",
            )
        });
        [half, pattern, escape].into_iter().flatten()
    }

    pub fn standing(&self) -> Standing {
        match (self.is_ticked, self.is_runnable()) {
            (false, _) => Standing::Unticked,
            (true, false) if matches!(self.evidence, "" | "pending") => Standing::WithoutEvidence,
            (true, true) if !self.evidence.starts_with(AUTOMATIC) => Standing::NotRun,
            (true, true) if !self.has_current_evidence() => Standing::Outdated,
            (true, _) => Standing::Met,
        }
    }

    fn has_current_evidence(&self) -> bool {
        let definition = Digest::default()
            .raw(["v1", self.check, self.expect, self.cwd].join("\0"))
            .hex();
        let start =
            format!("{AUTOMATIC}v1; def={definition}; exit=0; expect=matched; output-sha256=");
        let parts = self.evidence.strip_prefix(&start).and_then(|rest| {
            let (output, rest) = rest.split_once("; output-bytes=")?;
            Some((output, rest.split_once("; at=")?))
        });
        parts.is_some_and(|(output, (bytes, time))| {
            is_digest(output)
                && is_digits(bytes)
                && !time.is_empty()
                && !time.contains(char::is_whitespace)
        })
    }
}
