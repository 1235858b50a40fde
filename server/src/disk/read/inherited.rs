//! The files that a release inherits from the workspaces before it.

use std::collections::HashSet;
use std::sync::Arc;

use dashmap::DashMap;

use crate::disk::file::read_document;
use crate::model::artifact::MANIFEST;
use crate::model::{Key, State};
use crate::workspace::{Ancestor, AncestorManifest, Lineage, Parsed};

/// The manifests of ancestors, shared by the threads of a check.
///
/// In a sequence with many releases, each release starts from the summary of the release before
/// it, and so goes through only the manifests between the two.
#[derive(Debug)]
pub struct ManifestCache {
    manifests: DashMap<String, AncestorManifest>,
    /// For each release by slug, what it and all its ancestors touched.
    summaries: DashMap<String, Arc<[AncestorManifest]>>,
}

/// Left to itself, dashmap asks the system for the number of cores, which takes 20 system calls.
pub(super) const SHARDS: usize = 16;

impl ManifestCache {
    pub fn new() -> Self {
        Self {
            manifests: DashMap::with_shard_amount(SHARDS),
            summaries: DashMap::with_shard_amount(SHARDS),
        }
    }

    /// The value of [`ExternalInputs::inherited`](crate::workspace::ExternalInputs::inherited).
    pub fn inherited(&self, lineage: &Lineage) -> Arc<[AncestorManifest]> {
        let is_shared = lineage.is_complete();
        // Go up to the nearest release that has a summary.
        let mut summary: Arc<[AncestorManifest]> = Arc::default();
        let mut visited = Vec::new();
        for ancestor in lineage.ancestors() {
            if is_shared && let Some(known) = self.cached_summary(&ancestor.slug) {
                summary = known;
                break;
            }
            visited.push(ancestor);
        }

        // Come back down, and leave a summary at each release on the way.
        let mut newer = Vec::new();
        for ancestor in visited.into_iter().rev() {
            newer.push(self.manifest(ancestor));
            if is_shared && is_release(ancestor) {
                summary = summarize(&newer, &summary);
                newer.clear();
                self.summaries
                    .insert(ancestor.slug.clone(), summary.clone());
            }
        }
        if newer.is_empty() {
            return summary;
        }
        summarize(&newer, &summary)
    }

    fn cached_summary(&self, slug: &str) -> Option<Arc<[AncestorManifest]>> {
        self.summaries.get(slug).map(|summary| summary.clone())
    }

    fn manifest(&self, ancestor: &Arc<Ancestor>) -> AncestorManifest {
        if let Some(known) = self.manifests.get(&ancestor.slug) {
            return known.clone();
        }
        let document = read_document(ancestor.folder.join(MANIFEST));
        let manifest = AncestorManifest::new(ancestor.clone(), document);
        self.manifests
            .insert(ancestor.slug.clone(), manifest.clone());
        manifest
    }
}

fn is_release(ancestor: &Ancestor) -> bool {
    let Some(state) = ancestor.state.as_ref().and_then(Parsed::<State>::new) else {
        return false;
    };
    let role = state.get(Key::SequenceRole);
    role.is_some_and(|role| role.is_release())
}

/// Puts the `newer` manifests, which come oldest first, in front of `older_summary`. A path stays
/// only in the newest manifest that lists it.
fn summarize(
    newer: &[AncestorManifest],
    older_summary: &[AncestorManifest],
) -> Arc<[AncestorManifest]> {
    let mut summary = Vec::new();
    let mut seen_paths = HashSet::new();
    for manifest in newer.iter().rev().chain(older_summary) {
        let (Some(document), Some(spans)) = (&manifest.document, &manifest.path_spans) else {
            // Every later release reports a manifest that is absent or not valid.
            summary.push(manifest.clone());
            continue;
        };
        let mut new_spans = Vec::new();
        for &span in spans {
            if seen_paths.insert(span.slice(document.text())) {
                new_spans.push(span);
            }
        }
        if !new_spans.is_empty() {
            summary.push(AncestorManifest {
                ancestor: manifest.ancestor.clone(),
                document: Some(document.clone()),
                path_spans: Some(new_spans),
            });
        }
    }
    summary.into()
}
