//! Fences that hide what the engine should read.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::catalog::{
    AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION, INCOMPLETE_QUESTION, INVALID_GATE,
    INVALID_PHASE, INVALID_QUESTION_STATUS, INVALID_REQUIREMENT, OUTDATED_SCHEMA, STRAY_FENCE,
    TASK_GRAPH, UNDEFINED_ID, UNKNOWN_STATUS,
};
use super::{Finding, Policy};
use crate::markdown::{FenceProblem, Field, Heading, Row, StrayFence, stray_fences, unfenced};
use crate::model::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::definition::Index;
use crate::model::gates::Ledger;
use crate::model::ids::Family;
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Gate, Questions, Status};
use crate::model::spec::Spec;
use crate::model::{Key, State};
use crate::text::{Edit, Span, excerpt};
use crate::workspace::{Document, Location, Parsed, Shared, Workspace};

/// Something that a fence hides.
struct Hidden<'a> {
    /// What to call it, as in "the question".
    noun: &'static str,
    /// Its id, key or name.
    name: &'a str,
}

/// The stray fences of one file, as far as other findings may follow from them.
struct Damage<'a> {
    document: &'a Arc<Document>,
    /// The first of them.
    fence: Location,
    names: HashSet<&'a str>,
    keys: Vec<Key>,
    /// From the heading above each fence to that fence, in order. The rest of such a block is hidden.
    cut_blocks: Vec<Span>,
}

/// Runs after the other rules, since it takes some of their findings out.
pub(super) fn check_shared(shared: &Shared, policy: &Policy, findings: &mut Vec<Finding>) {
    // Each spec is given only its own findings, so that many damaged specs do not each go through all of them.
    let mut by_path: HashMap<PathBuf, Vec<Finding>> = HashMap::new();
    for finding in findings.drain(..) {
        by_path
            .entry(finding.at.path().into())
            .or_default()
            .push(finding);
    }
    for (_, spec) in shared.specs() {
        let mut own = by_path.remove(spec.document.path()).unwrap_or_default();
        check(spec.document, policy, &mut own);
        findings.append(&mut own);
    }
    findings.extend(by_path.into_values().flatten());
}

/// Runs after the other rules, since it takes some of their findings out.
pub(super) fn check_workspace(workspace: &Workspace, policy: &Policy, findings: &mut Vec<Finding>) {
    for name in [STATE, QUESTIONS, SPEC, TASKS, GATES] {
        if let Some(document) = workspace.document(name) {
            check(document, policy, findings);
        }
    }
}

fn check(document: &Arc<Document>, policy: &Policy, findings: &mut Vec<Finding>) {
    let mut damage: Option<Damage> = None;
    let mut reported = Vec::new();
    let mut previous_end = 0;
    for fence in stray_fences(document.text()) {
        let before = Span::new(previous_end, document.span(fence.opener.whole).start);
        previous_end = document.span(fence.hidden).end;
        let hidden = hidden_by(&fence, document);
        let Some(first) = hidden.first() else {
            continue;
        };
        let finding = report(document, &fence, first, hidden.len() - 1);
        let damage = damage.get_or_insert_with(|| Damage::new(document, finding.at.clone()));
        damage.add(&hidden, before);
        reported.push(finding);
    }
    let Some(damage) = damage else { return };
    // A warning may stand in for other warnings only while nobody has lowered it.
    if !policy.lowered().any(|code| code == STRAY_FENCE.code) {
        findings.retain(|finding| finding.blocks || !damage.explains(finding));
    }
    // What blocks must stay, or the workspace would pass. It points to the real cause instead.
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.blocks && damage.explains(finding))
    {
        finding.help = format!(
            "a stray fence in {} hides it: close or remove that fence",
            document.name()
        );
        finding
            .related
            .push((damage.fence.clone(), "the fence".into()));
    }
    findings.append(&mut reported);
}

fn report(document: &Arc<Document>, fence: &StrayFence, first: &Hidden, others: usize) -> Finding {
    let (cause, help) = match fence.problem {
        FenceProblem::NeverClosed => (
            "is never closed",
            "close it where the code ends, or remove it",
        ),
        FenceProblem::WrapsFile => ("wraps the whole file", "remove this line and the last one"),
    };
    let more = if others == 0 {
        String::new()
    } else {
        format!(" and {others} more")
    };
    let problem = format!(
        "this fence {cause}, so it hides {} `{}`{more}",
        first.noun,
        excerpt(first.name)
    );
    let finding = Finding::new(
        &STRAY_FENCE,
        document.at(fence.opener.text.trim()),
        problem,
        help,
    )
    .related(document.at(first.name), "read as code");
    // Only the writer knows where an open fence was meant to end.
    let Some(closer) = fence.closer else {
        return finding;
    };
    let edits = vec![
        Edit::delete(document.span(fence.opener.whole)),
        Edit::delete(document.span(closer.whole)),
    ];
    finding.fix("Remove the fence around the file", edits)
}

fn hidden_by<'a>(fence: &StrayFence<'a>, document: &Arc<Document>) -> Vec<Hidden<'a>> {
    let text = fence.hidden;
    match document.name() {
        STATE => cursor_fields(text, document),
        QUESTIONS => questions(text),
        TASKS => definitions(TASKS, text),
        GATES => Ledger::parse(text)
            .gates
            .iter()
            .map(|gate| Hidden {
                noun: "the gate",
                name: gate.id,
            })
            .collect(),
        _ => {
            let mut hidden = Vec::new();
            for requirement in Spec::parse(text).requirements {
                hidden.push(Hidden {
                    noun: "the requirement",
                    name: requirement.block.place(),
                });
            }
            hidden.extend(definitions(SPEC, text));
            hidden
        }
    }
}

/// The first field for a key wins, so `Status: 200 OK` in pasted output hides nothing while the cursor has a status.
fn cursor_fields<'a>(text: &'a str, document: &Arc<Document>) -> Vec<Hidden<'a>> {
    let mut hidden = Vec::new();
    let Some(visible) = Parsed::<State>::new(document) else {
        return hidden;
    };
    for field in State::parse(text).fields {
        let is_pause =
            field.key == Key::QuestionId && field.is_set() && !visible.is_paused_on(field.value);
        if is_pause || visible.get(field.key).is_none() {
            hidden.push(Hidden {
                noun: "the field",
                name: field.key_text,
            });
        }
    }
    hidden
}

fn questions(text: &str) -> Vec<Hidden<'_>> {
    let mut hidden = Vec::new();
    // Up to the first heading, the lines belong to a block or a table that starts above the fence.
    for line in unfenced(text).take_while(|line| Heading::parse(line).is_none()) {
        if let Some(row) = Row::parse_lenient(line) {
            let id = row.cells().next().unwrap_or_default().trim();
            if has_question_prefix(id) {
                hidden.push(Hidden {
                    noun: "the question",
                    name: id,
                });
            }
        } else if let Some(field) = Field::parse(line).filter(|field| field.lead.is_empty()) {
            let is_status =
                field.key.eq_ignore_ascii_case("status") && Status::parse(field.value).is_some();
            let is_gate =
                field.key.eq_ignore_ascii_case("gate") && Gate::parse(field.value).is_some();
            if is_status || is_gate {
                hidden.push(Hidden {
                    noun: "a question's field",
                    name: field.key,
                });
            }
        }
    }
    let seen: HashSet<&str> = hidden.iter().map(|found| found.name).collect();
    let parsed = Questions::parse(text);
    for question in parsed
        .question_list(None)
        .iter()
        .filter(|question| !seen.contains(question.id))
    {
        hidden.push(Hidden {
            noun: "the question",
            name: Span::locate(question.anchor(), text).slice(text),
        });
    }
    hidden
}

/// The slices, criteria and requirements that `text` would define in the file called `name`.
fn definitions<'a>(name: &str, text: &'a str) -> Vec<Hidden<'a>> {
    let mut definitions = Index::new(name, text).definitions;
    definitions.sort_by_key(|definition| definition.span);
    let mut hidden = Vec::new();
    for definition in definitions {
        let noun = match definition.id.family {
            Family::Slice => "the slice",
            Family::Criterion => "the criterion",
            Family::Requirement => "the requirement",
            _ => continue,
        };
        hidden.push(Hidden {
            noun,
            name: definition.span.slice(text),
        });
    }
    hidden
}

impl<'a> Damage<'a> {
    fn new(document: &'a Arc<Document>, fence: Location) -> Self {
        Self {
            document,
            fence,
            names: HashSet::new(),
            keys: Vec::new(),
            cut_blocks: Vec::new(),
        }
    }

    /// Notes what one fence hides. `before` is the text between it and the stray fence above.
    fn add(&mut self, hidden: &[Hidden<'a>], before: Span) {
        for found in hidden {
            self.names.insert(found.name);
            if self.document.name() == STATE
                && let Some(key) = Key::parse(found.name)
                && !self.keys.contains(&key)
            {
                self.keys.push(key);
            }
        }
        let starts_block =
            |line: &&str| Heading::parse(line).is_some_and(|heading| heading.level <= 3);
        if let Some(heading) = unfenced(before.slice(self.document.text()))
            .filter(starts_block)
            .last()
        {
            self.cut_blocks
                .push(Span::new(self.document.span(heading).start, before.end));
        }
    }

    /// Whether `finding` says that something is missing which one of the fences hides.
    fn explains(&self, finding: &Finding) -> bool {
        let rule = finding.rule;
        if rule == &UNDEFINED_ID || rule == &AWAITING_UNKNOWN_QUESTION {
            return self.names.contains(finding.at.text());
        }
        if finding.at.path() != self.document.path() {
            return false;
        }
        if rule == &TASK_GRAPH || rule == &INVALID_GATE {
            // Of their findings, only "there are no slices" and "there are no gates" are about what is missing.
            return finding.problem.starts_with("there are no ");
        }
        let key_rules = [
            (&INVALID_PHASE, Key::Phase),
            (&UNKNOWN_STATUS, Key::Status),
            (&OUTDATED_SCHEMA, Key::Schema),
            (&AWAITING_WITHOUT_QUESTION, Key::QuestionId),
        ];
        if let Some((_, key)) = key_rules.iter().find(|(about, _)| *about == rule) {
            return self.keys.contains(key);
        }
        let hides_fields = self.names.contains("status") || self.names.contains("gate");
        let is_about_block = rule == &INVALID_REQUIREMENT
            || (hides_fields && (rule == &INCOMPLETE_QUESTION || rule == &INVALID_QUESTION_STATUS));
        let next = self
            .cut_blocks
            .partition_point(|block| block.end <= finding.at.span.start);
        is_about_block
            && self
                .cut_blocks
                .get(next)
                .is_some_and(|block| block.covers(finding.at.span))
    }
}
