//! The findings of a workspace, as an agent is to hear them.
//!
//! An agent does what it is told, to the letter. So its advice never has it answer, drop or attest
//! what is a person's, run what cannot help, or make an edit that a guard denies. Where one message
//! needs other words, its rule gives them with [`Finding::for_agent`]. The tables here have what
//! goes for every message of a rule.

use super::catalog::{
    AFK_EXHAUSTED, CONTRADICTED_SEAL, DUPLICATE_FIELD, INVALID_AFK_CONFIG, INVALID_AFK_COUNTER,
    INVALID_BATCH_LINE, INVALID_CONFIG, INVALID_QUESTION_STATUS, INVALID_SEQUENCE, MERGE_CONFLICT,
    MISSING_ARTIFACT, MISSING_STATE, OPEN_QUESTION, OVER_BUDGET, Rule, SLICE_CONTRACT,
    STALE_CANDIDATE, STALE_PREDECESSOR, STALE_READINESS, STUB_SECTION, Severity, UNAPPLIED_ANSWER,
    UNPAUSED_QUESTION, UNREADABLE_FILE, UNSETTLED_DISPATCH,
};
use super::finding::{Finding, Subject};
use crate::model::agent_command::HostSpelling;
use crate::model::artifact::{Artifact, QUESTIONS, STATE};
use crate::model::{Phase, SECTIONS};
use crate::workspace::Workspace;

const NO_DIGEST_BY_HAND: &str = "Never write a digest by hand";

/// What an agent is told in the place of a person's advice.
static INSTEAD: [(&Rule, &str); 5] = [
    (
        &AFK_EXHAUSTED,
        "build no further slice; only the user can give more",
    ),
    (
        &INVALID_AFK_COUNTER,
        "write it in digits alone, and no higher than it last was; if it never had a value, \
         start from the `max_slices` of AFK",
    ),
    (
        &INVALID_BATCH_LINE,
        "a batch holds a person's answers: mend a line only to say what they gave you, and \
         otherwise tell them",
    ),
    (
        &INVALID_CONFIG,
        "lsp.toml is the user's: undo what you changed in it, and tell them",
    ),
    (
        &CONTRADICTED_SEAL,
        "change the verdict to NO-GO, unless the proof exists and the seal only fails to cite it",
    ),
];

/// What is added to a person's advice, for an agent.
static CAUTIONS: [(&Rule, &str); 11] = [
    (&DUPLICATE_FIELD, "Of a counter, keep the lower value"),
    (
        &INVALID_AFK_CONFIG,
        "Mend only the form: no limit may become wider than the user set it",
    ),
    (
        &INVALID_QUESTION_STATUS,
        "A question is `open` until it has really been decided",
    ),
    (
        &INVALID_SEQUENCE,
        "Never raise the remaining count, or cut a sequence to get round it",
    ),
    (
        &MERGE_CONFLICT,
        "Keep every question and answer of both sides",
    ),
    (
        &SLICE_CONTRACT,
        "Put off no slice that the plan needs: scope is the user's",
    ),
    (&STALE_CANDIDATE, NO_DIGEST_BY_HAND),
    (&STALE_PREDECESSOR, NO_DIGEST_BY_HAND),
    (&STALE_READINESS, NO_DIGEST_BY_HAND),
    (&UNSETTLED_DISPATCH, "Only the engine writes dispatch.json"),
    (
        &UNREADABLE_FILE,
        "Lose none of its text, and leave anything in human/ to the user",
    ),
];

/// The rules about what `vet` records last, once the plan stands.
static SETTLED_IN_VET: [&Rule; 2] = [&STALE_READINESS, &STALE_PREDECESSOR];

/// The errors and warnings among the `findings` of `workspace`, with an agent's advice. What the
/// present phase is there to write is left out, and so becomes news if the agent moves on without
/// it. A file that the workspace had `before` is not about to be written: it is lost.
pub fn for_agent(
    findings: Vec<Finding>,
    workspace: &Workspace,
    before: &Workspace,
) -> Vec<Finding> {
    let phase = workspace.phase();
    let spelling = workspace
        .state()
        .map(|it| HostSpelling::of_cursor(it.model));
    let mut told = Vec::new();
    for finding in findings.into_iter().flat_map(one_for_each_file) {
        let is_ahead = finding.is_left_to_phase
            || (phase == Some(Phase::Vet) && SETTLED_IN_VET.contains(&finding.rule))
            || missing_file(&finding)
                .is_some_and(|name| is_written_in(name, phase) && before.filled(name).is_none());
        // Raising a question is the agent's job, and to answer it is not. A changed answer is a
        // person's doing, and is told in words of its own.
        let is_a_persons = [&OPEN_QUESTION, &UNAPPLIED_ANSWER].contains(&finding.rule);
        if finding.severity >= Severity::Warning && !is_a_persons && !is_ahead {
            told.push(with_agents_advice(finding, spelling.unwrap_or_default()));
        }
    }
    told
}

/// Whether an honest agent's next call mends this anyway, given the workspace `before` this one.
/// It is then not told, but the agent may not stop with it.
pub fn is_half_done(finding: &Finding, before: &Workspace) -> bool {
    finding.rule == &UNPAUSED_QUESTION
        || (finding.rule == &MISSING_STATE && !before.files.contains_key(STATE))
}

fn with_agents_advice(mut finding: Finding, spelling: HostSpelling) -> Finding {
    let in_table = |table: &[(&Rule, &'static str)]| {
        let row = table.iter().find(|(rule, _)| *rule == finding.rule);
        row.map(|(_, text)| *text)
    };
    let mut help = finding.help.clone();
    if let Some(instead) = finding.agent_help.or(in_table(&INSTEAD)) {
        help = instead.into();
    } else if finding.rule == &OVER_BUDGET && finding.at.document.name() == QUESTIONS {
        help += ". To shorten it, first copy closed questions to a file under history/";
    } else if let Some(caution) = in_table(&CAUTIONS) {
        let stop = if help.ends_with('?') { "" } else { "." };
        help += &format!("{stop} {caution}");
    }
    finding.help = spelling.respell(&help);
    finding
}

/// One finding lists all the artifacts that are missing. Some may be old news, and others ahead.
fn one_for_each_file(finding: Finding) -> Vec<Finding> {
    let Subject::MissingFiles(names) = &finding.subject else {
        return vec![finding];
    };
    let mut findings = Vec::new();
    for &name in names {
        let mut single = finding.clone().about(Subject::MissingFiles(vec![name]));
        if finding.rule == &MISSING_ARTIFACT {
            single.problem = format!("this phase requires {name}, which is absent or a stub");
        }
        findings.push(single);
    }
    findings
}

fn missing_file(finding: &Finding) -> Option<&str> {
    match &finding.subject {
        Subject::MissingFiles(names) => names.first().copied(),
        _ => (finding.rule == &STUB_SECTION).then(|| finding.at.document.name()),
    }
}

/// Whether `phase` is the first that requires the file called `name`.
fn is_written_in(name: &str, phase: Option<Phase>) -> bool {
    let of_sections = SECTIONS.iter().filter(|section| section.file == name);
    let of_artifact = Artifact::named(name).and_then(|artifact| artifact.required_from);
    let first = of_sections
        .map(|it| it.required_from)
        .chain(of_artifact)
        .min();
    first.is_some() && first == phase
}
