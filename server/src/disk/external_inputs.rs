//! Meeting a workspace's needs.

use super::project::Project;
use super::{Relatives, read_text};
use crate::model::artifact::{MANIFEST, NOTES};
use crate::model::manifest::Manifest;
use crate::workspace::{
    Document, ExternalInputs, Parsed, RequiredInputs, Workspace, layout, readiness,
};

/// Reads and hashes what the rules need to check `on_disk`.
pub fn read_external_inputs(
    on_disk: &Workspace,
    needs: &RequiredInputs,
    relatives: &Relatives,
) -> ExternalInputs {
    let mut external = ExternalInputs {
        lineage: relatives.lineage(needs),
        is_named: needs.is_named,
        ..Default::default()
    };
    if needs.is_sealed_release {
        let paths = external
            .lineage
            .ancestors
            .iter()
            .map(|ancestor| ancestor.folder.join(MANIFEST));
        external.inherited = paths
            .map(|path| Some(Document::new(path.clone(), read_text(&path)?.ok()?)))
            .collect();
    }
    let is_stale =
        |recorded: &String| !readiness::is_fresh(recorded, on_disk, needs.principles.as_deref());
    external.stale_readiness = needs.recorded_readiness.clone().filter(is_stale);
    // Finding out takes a look at every workspace, which one with a fresh review and no seal is spared.
    let is_fresh = needs.recorded_readiness.is_some() && external.stale_readiness.is_none();
    if needs.checks_digests && !needs.is_named && (needs.checks_sources || !is_fresh) {
        external.is_continued = Some(relatives.is_continued(&needs.slug));
    }
    let root = layout::root_of(&on_disk.folder)
        .filter(|_| needs.checks_sources && external.is_continued != Some(true));
    if let Some(mut project) = root.map(layout::project_of).map(Project::at) {
        let rows = on_disk
            .saved(MANIFEST)
            .and_then(Parsed::<Manifest>::new)
            .and_then(|parsed| parsed.model.valid_rows());
        external.candidate = rows.map(|rows| project.candidate(rows)).unwrap_or_default();
        let notes = on_disk.saved(NOTES).and_then(Parsed::new);
        external.lost_quotes = notes
            .map(|notes| project.lost_quotes(notes.model))
            .unwrap_or_default();
        external.sources = project.visited;
    }
    external
}
