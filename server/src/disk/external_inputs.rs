//! Reading what the rules need beyond a workspace's own files.

use std::sync::Arc;

use super::relatives::Relatives;
use super::sources::SourceReader;
use crate::model::artifact::{MANIFEST, NOTES};
use crate::model::manifest::Manifest;
use crate::model::notes::Notes;
use crate::workspace::{
    ExternalInputs, Parsed, RequiredInputs, SourceCheck, Workspace, layout, readiness,
};

/// Reads and hashes what the rules need to check the saved files of `workspace`.
///
/// `known_sources` spares the hashing. It must be none if any file that it names may have changed.
pub fn read_external_inputs(
    workspace: &Workspace,
    required: &RequiredInputs,
    relatives: &Relatives,
    known_sources: Option<&Arc<SourceCheck>>,
) -> ExternalInputs {
    let mut external = ExternalInputs {
        lineage: relatives.lineage(&required.slug, required.parent.as_deref()),
        is_named: required.is_named,
        ..ExternalInputs::default()
    };
    if required.is_sealed_release {
        external.inherited = relatives.inherited_manifests(&external.lineage);
    }

    let mut has_fresh_review = false;
    if let Some(recorded) = &required.recorded_readiness {
        has_fresh_review = readiness::is_fresh(recorded, workspace, required.principles.as_deref());
        if !has_fresh_review {
            external.stale_readiness = Some(recorded.clone());
        }
    }

    // Finding out whether the workspace is continued takes a look at every other workspace. With a
    // fresh review and no seal, the answer would change no finding.
    let may_have_stale_digest = required.checks_sources || !has_fresh_review;
    if required.checks_digests && !required.is_named && may_have_stale_digest {
        external.is_continued = Some(relatives.is_continued(&required.slug));
    }

    if required.checks_sources && external.is_continued != Some(true) {
        external.sources = match known_sources {
            Some(known) if names_same_sources(known, workspace) => known.clone(),
            _ => Arc::new(check_sources(workspace)),
        };
    }
    external
}

fn names_same_sources(known: &SourceCheck, workspace: &Workspace) -> bool {
    known.manifest.as_ref() == workspace.saved(MANIFEST)
        && known.notes.as_ref() == workspace.saved(NOTES)
}

/// Looks at the project files that the manifest and the notes name.
fn check_sources(workspace: &Workspace) -> SourceCheck {
    let mut check = SourceCheck {
        manifest: workspace.saved(MANIFEST).cloned(),
        notes: workspace.saved(NOTES).cloned(),
        ..SourceCheck::default()
    };
    let Some(root) = layout::root_of(&workspace.folder) else {
        return check;
    };
    let mut reader = SourceReader::new(layout::project_of(root));
    if let Some(manifest) = workspace.saved(MANIFEST).and_then(Parsed::<Manifest>::new)
        && let Some(rows) = manifest.model.valid_rows()
    {
        check.candidate = reader.candidate(rows);
    }
    if let Some(notes) = workspace.saved(NOTES).and_then(Parsed::<Notes>::new) {
        check.lost_quotes = reader.lost_quotes(notes.model);
    }
    check.paths = reader.into_visited_paths();
    check
}
