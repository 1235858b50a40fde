//! Whether a release lists every file of the workspaces before it.

use std::collections::HashSet;

use crate::model::artifact::MANIFEST;
use crate::model::manifest::Manifest;
use crate::model::{Key, Phase, State};
use crate::rules::Finding;
use crate::rules::catalog::RELEASE_COVERAGE;
use crate::rules::context::RuleContext;
use crate::text::{counted, excerpt, listed};
use crate::workspace::{AncestorManifest, ChainEnd, Location, Parsed};

/// The most ancestors that the engine follows.
const MAX_ANCESTORS: usize = 64;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    let Some(role) = state.get(Key::SequenceRole) else {
        return;
    };
    if !role.is_release() || !context.has_reached(Phase::Seal) {
        return;
    }
    let role_at = state.at(role.value);
    if let Some(reason) = why_chain_is_refused(context, state.model) {
        let at = role_at.clone();
        let problem = format!("the work that this release covers is unknown: {reason}");
        let help = "mend the chain of parents";
        findings.push(Finding::new(&RELEASE_COVERAGE, at, problem, help));
    }

    let release = ReleaseManifest::new(context);
    for inherited in context.external.inherited.iter() {
        if !inherited.is_valid() {
            findings.push(invalid_manifest(role_at.clone(), inherited));
        } else if let Some(release) = &release {
            findings.extend(omitted_files(release, inherited));
        }
    }
}

fn why_chain_is_refused(context: &RuleContext, state: &State) -> Option<String> {
    let lineage = &context.external.lineage;
    let is_current = context.engine.is_current();
    let position = state.sequence_number(Key::SequencePosition);
    let reason = match lineage.end() {
        ChainEnd::First => match lineage.oldest() {
            // Such a release covers only itself.
            None if is_current && position == Some(1) => return None,
            None => "it has no `sequence_parent`".to_owned(),
            Some(oldest) if oldest.state.is_none() => {
                format!("the state.md of `{}` cannot be read", excerpt(&oldest.slug))
            }
            Some(_) if lineage.depth() > MAX_ANCESTORS => {
                format!("it has over {MAX_ANCESTORS} ancestors")
            }
            Some(_) if is_current => return why_positions_are_refused(context, position),
            Some(_) => return None,
        },
        ChainEnd::Missing(slug) => format!("`{}` is in neither work/ nor archive/", excerpt(slug)),
        ChainEnd::Cycle(slug) => format!("its parents run in a circle at `{}`", excerpt(slug)),
        ChainEnd::TooLong => "its sequence is too long".to_owned(),
    };
    Some(reason)
}

/// A current engine wants the ancestors to count down from the release's `position` to 1, or else
/// none to have a position. The releases of DevRites never read one.
fn why_positions_are_refused(context: &RuleContext, position: Option<i64>) -> Option<String> {
    let key = Key::SequencePosition;
    let lineage = &context.external.lineage;
    if let Some(position) = position
        && usize::try_from(position) != Ok(lineage.depth() + 1)
    {
        let ancestors = counted(lineage.depth(), "ancestor");
        return Some(format!("it has position {position}, but {ancestors}"));
    }
    let mut expected = position;
    for ancestor in lineage.ancestors() {
        let state = Parsed::<State>::new(ancestor.state.as_ref()?)?;
        let slug = excerpt(&ancestor.slug);
        expected = expected.map(|position| position - 1);
        match expected {
            Some(position) if state.sequence_number(key) != expected => {
                return Some(format!("`{slug}` does not have position {position}"));
            }
            None if state.get(key).is_some() => {
                return Some(format!(
                    "`{slug}` has a position, and this release has none"
                ));
            }
            _ => {}
        }
    }
    None
}

/// The release's own manifest.
struct ReleaseManifest<'a> {
    heading: Location,
    paths: HashSet<&'a str>,
}

impl<'a> ReleaseManifest<'a> {
    /// None if it is absent or not valid, which other rules report.
    fn new(context: &RuleContext<'a>) -> Option<Self> {
        let manifest = context.present_model::<Manifest>(MANIFEST)?;
        let rows = manifest.model.valid_rows()?;
        Some(Self {
            heading: manifest.at(manifest.heading?),
            paths: rows.iter().map(|row| row.path).collect(),
        })
    }
}

fn invalid_manifest(at: Location, inherited: &AncestorManifest) -> Finding {
    let slug = excerpt(&inherited.ancestor.slug);
    let problem = format!("the manifest of `{slug}` is absent or not valid");
    let finding = Finding::new(&RELEASE_COVERAGE, at, problem, "mend its touched-files.md");
    finding.with_related(first_problem(inherited), "its first fault")
}

fn first_problem(inherited: &AncestorManifest) -> Option<Location> {
    let manifest = Parsed::<Manifest>::new(inherited.document.as_ref()?)?;
    Some(manifest.at(manifest.problems.first()?.at))
}

fn omitted_files(release: &ReleaseManifest, inherited: &AncestorManifest) -> Option<Finding> {
    let omitted: Vec<&str> = inherited
        .paths()
        .filter(|path| !release.paths.contains(path))
        .collect();
    let first_at = inherited.document.as_ref()?.at(omitted.first()?);
    let at = release.heading.clone();
    let problem = format!(
        "the release leaves out what `{}` touched: {}",
        excerpt(&inherited.ancestor.slug),
        listed(&omitted)
    );
    let finding = Finding::new(&RELEASE_COVERAGE, at, problem, "add a row for each");
    Some(finding.with_related(first_at, "listed here"))
}
