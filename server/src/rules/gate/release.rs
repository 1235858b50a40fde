//! Whether a release lists every file of the workspaces before it.

use std::collections::HashSet;

use crate::model::Key;
use crate::model::artifact::MANIFEST;
use crate::model::manifest::Manifest;
use crate::rules::catalog::RELEASE_COVERAGE;
use crate::rules::{Finding, Subject};
use crate::text::{excerpt, listed};
use crate::workspace::{ChainEnd, Parsed};

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(role) = subject
        .state
        .get(Key::SequenceRole)
        .filter(|role| role.is_release())
    else {
        return;
    };
    let at_role = |problem: String, help: &str| {
        Finding::new(
            &RELEASE_COVERAGE,
            subject.state.at(role.value),
            problem,
            help,
        )
    };
    let lineage = &subject.external.lineage;
    let unreadable = lineage
        .ancestors
        .iter()
        .find(|ancestor| ancestor.state.is_none());
    let broken = match (&lineage.end, unreadable) {
        (ChainEnd::First, _) if lineage.ancestors.is_empty() => {
            Some("it has no `sequence_parent`".into())
        }
        (ChainEnd::First, ancestor) => {
            ancestor.map(|last| format!("the state.md of `{}` cannot be read", excerpt(&last.slug)))
        }
        (ChainEnd::Missing(slug), _) => Some(format!(
            "`{}` is in neither work/ nor archive/",
            excerpt(slug)
        )),
        (ChainEnd::Cycle(slug), _) => Some(format!(
            "its parents run in a circle at `{}`",
            excerpt(slug)
        )),
        (ChainEnd::TooLong, _) => Some("its sequence is too long".into()),
    };
    findings.extend(broken.map(|cause| {
        at_role(
            format!("what this release covers cannot be told: {cause}"),
            "mend the chain of parents",
        )
    }));

    let own = subject.present_as::<Manifest>(MANIFEST);
    let own_rows = own.and_then(|own| own.model.valid_rows());
    let mut seen: HashSet<&str> = own_rows.into_iter().flatten().map(|row| row.path).collect();
    for (ancestor, manifest) in lineage.ancestors.iter().zip(&subject.external.inherited) {
        let (slug, theirs) = (
            excerpt(&ancestor.slug),
            manifest.as_ref().and_then(Parsed::<Manifest>::new),
        );
        let Some((theirs, rows)) =
            theirs.and_then(|theirs| Some((theirs, theirs.model.valid_rows()?)))
        else {
            let flaw = theirs.and_then(|theirs| Some(theirs.at(theirs.problems.first()?.at)));
            let finding = at_role(
                format!("the manifest of `{slug}` is absent or not valid"),
                "mend its touched-files.md",
            );
            findings.push(finding.related(flaw, "its first fault"));
            continue;
        };
        let lacking: Vec<&str> = rows
            .iter()
            .map(|row| row.path)
            .filter(|path| seen.insert(path))
            .collect();
        let heading = own
            .filter(|_| own_rows.is_some())
            .and_then(|own| Some(own.at(own.heading?)));
        if let Some((at, first)) = heading.zip(lacking.first()) {
            let problem = format!(
                "the release leaves out what `{slug}` touched: {}",
                listed(&lacking)
            );
            findings.push(
                Finding::new(&RELEASE_COVERAGE, at, problem, "add a row for each")
                    .related(theirs.at(first), "listed here"),
            );
        }
    }
}
