//! Reading what the rules need beyond a workspace's own files.

use std::sync::Arc;

use super::candidate::SourceReader;
use super::gate_inputs::InputsReader;
use super::relatives::Relatives;
use super::transcripts::TranscriptReader;
use super::tree::Tree;
use crate::disk::file::read_text;
use crate::model::artifact::DISPATCH;
use crate::model::manifest::Manifest;
use crate::workspace::readiness::{self, Recipe};
use crate::workspace::{
    Engine, ExternalInputs, File, Parsed, RequiredInputs, SourceCheck, SourceRequest, Workspace,
    layout,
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
        compared_readiness: required.recorded_readiness.clone(),
        readiness_recipe: readiness_recipe(workspace, required),
        ..ExternalInputs::default()
    };
    if required.is_sealed_release {
        external.inherited = relatives.inherited_manifests(&external.lineage);
    }
    let recipe = external.readiness_recipe;
    let engine = Engine::new(workspace, required.release.as_ref(), recipe);

    // Finding out whether the workspace is continued takes a look at every other workspace, so it
    // is done only where that would make it finished.
    if required.is_sealed_with_go && !required.is_named {
        external.is_continued = Some(relatives.is_continued(&required.slug));
    }
    if external.is_continued == Some(true) {
        return external;
    }

    for slug in &required.predecessors {
        let predecessor = relatives.predecessor(slug, required.principles.as_ref());
        external.predecessors.insert(slug.clone(), predecessor);
    }
    let request = SourceRequest::new(workspace, required, &engine);
    external.sources = match known_sources {
        Some(known) if known.request == request => known.clone(),
        _ => Arc::new(check_sources(workspace, request)),
    };
    external
}

/// The recipe by which the recorded readiness digest matches the files.
fn readiness_recipe(workspace: &Workspace, required: &RequiredInputs) -> Option<Recipe> {
    let recorded = required.recorded_readiness.as_ref()?;
    // Where the digest is not judged, it still tells whether a current engine made it.
    let recipes = if required.checks_digests {
        &Recipe::ALL[..]
    } else {
        &[Recipe::CURRENT]
    };
    let principles = required.principles.as_deref();
    let mut recipes = recipes.iter().copied();
    recipes.find(|&recipe| readiness::digest(recipe, workspace, principles) == *recorded)
}

fn check_sources(workspace: &Workspace, request: SourceRequest) -> SourceCheck {
    let mut check = SourceCheck::default();
    if let Some(root) = layout::root_of(&workspace.folder) {
        check_project_files(Tree::new(layout::project_of(root)), &request, &mut check);
    }
    check_transcripts(Tree::new(&workspace.folder), &request, &mut check);
    if request.wants_dispatch {
        let path = workspace.folder.join(DISPATCH);
        check.dispatch = read_text(&path).map(|text| File::read(path.clone(), text));
        check.paths.insert(path);
    }
    check.request = request;
    check
}

fn check_project_files(mut project: Tree, request: &SourceRequest, check: &mut SourceCheck) {
    let mut sources = SourceReader {
        project: &mut project,
    };
    if let Some(manifest) = request.manifest.as_ref().and_then(Parsed::<Manifest>::new)
        && let Some(rows) = manifest.model.valid_rows()
    {
        check.candidate = sources.candidate(rows);
    }
    if let Some(notes) = request.notes.as_ref().and_then(Parsed::new) {
        check.lost_quotes = sources.lost_quotes(notes.model);
    }
    let mut reader = InputsReader::new(&mut project);
    for key @ (inputs, recorded) in &request.inputs {
        let verification = reader.verify(inputs, recorded);
        check.inputs.insert(key.clone(), verification);
    }
    project.record_visits(check);
}

fn check_transcripts(mut workspace: Tree, request: &SourceRequest, check: &mut SourceCheck) {
    let mut reader = TranscriptReader::new(&mut workspace);
    for run in &request.runs {
        check.runs.insert(run.clone(), reader.verify_run(run));
    }
    for run in &request.dry_runs {
        let verification = reader.verify_dry_run(run, request.wants_whole_dry_runs);
        check.dry_runs.insert(run.clone(), verification);
    }
    workspace.record_visits(check);
}
