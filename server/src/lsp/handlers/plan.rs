//! The plan and its proof: inlay hints, `devrites/plan` and `devrites/planText`. These functions
//! read the disk, and must run in the background.

use std::path::Path;

use lsp_types::{InlayHint, InlayHintLabelPart, InlayHintTooltip, Range};

use crate::ide::hints;
use crate::lsp::converter::Converter;
use crate::lsp::ext_plan::{
    CriterionResult, Link, PlanResult, PlanTextParams, PlanTextResult, PlanView, Section,
    SliceResult, TextPiece,
};
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};
use crate::model::artifact::TASKS;
use crate::project::plan::{PlanReader, read_neighbours};
use crate::text::Span;
use crate::views::plan::text::{plan_lines, trace_lines};
use crate::views::plan::{Criterion, PlannedSlice, Reference};

pub fn inlay_hints(mut file: DocumentSnapshot, range: Range) -> Vec<InlayHint> {
    if file.document.name() == TASKS
        && let Some(workspace) = &file.files.workspace
    {
        file.neighbours = read_neighbours(&file.files.project.shared, workspace);
    }
    let (converter, document) = (file.converter(), &file.document);
    let wanted = from_proto::span(converter, document, range);
    let mut converted = Vec::new();
    for hint in hints::in_document(file.scope(), file.published.report()) {
        if !wanted.touches(hint.offset) {
            continue;
        }
        let mut label = Vec::new();
        for (value, at) in hint.label {
            label.push(InlayHintLabelPart {
                value,
                location: at.and_then(|at| to_proto::location(converter, &at)),
                ..Default::default()
            });
        }
        converted.push(InlayHint {
            position: to_proto::range(converter, document, Span::at(hint.offset)).end,
            label: label.into(),
            tooltip: hint.tooltip.map(|it| InlayHintTooltip::String(it.into())),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        });
    }
    converted
}

pub fn plan(folder: &Path, converter: &Converter) -> Option<PlanResult> {
    let reader = PlanReader::open(folder)?;
    let (plan, trace) = (reader.plan(), reader.trace());
    let link = |reference: Reference| Link {
        location: to_proto::location(converter, &reference.at),
        id: reference.id,
    };
    let links = |references: Vec<Reference>| references.into_iter().map(link).collect();
    let slice = |slice: PlannedSlice| SliceResult {
        name: link(slice.name),
        title: slice.title,
        state: slice.state,
        mark: slice.state.mark(),
        depends_on: slice.depends_on,
        blocked_by: slice.blocked_by,
        cycle_through: slice.cycle_through,
        satisfies: slice.satisfies,
        questions: links(slice.questions),
    };
    let criterion = |criterion: Criterion| CriterionResult {
        name: link(criterion.name),
        text: criterion.text,
        proof: criterion.proof,
        mark: criterion.proof.mark(),
        meaning: criterion.proof.meaning(),
        slices: links(criterion.slices),
        gates: links(criterion.gates),
        evidence: links(criterion.evidence),
    };
    Some(PlanResult {
        slug: reader.workspace.slug,
        plan: Section {
            summary: plan.summary(),
            problems: plan.problems,
            items: plan.slices.into_iter().map(slice).collect(),
        },
        trace: Section {
            summary: trace.counts().describe(),
            problems: trace.problems,
            items: trace.criteria.into_iter().map(criterion).collect(),
        },
    })
}

pub fn plan_text(
    folder: &Path,
    params: &PlanTextParams,
    converter: &Converter,
) -> Option<PlanTextResult> {
    let reader = PlanReader::open(folder)?;
    let slug = &reader.workspace.slug;
    let lines = match params.view {
        PlanView::Plan => plan_lines(&reader.plan(), slug, params.width),
        PlanView::Trace => trace_lines(&reader.trace(), slug, params.width),
    };
    let mut converted = Vec::new();
    for line in lines {
        let pieces = line.into_iter().map(|piece| TextPiece {
            text: piece.text,
            tone: piece.tone,
            location: piece.at.and_then(|at| to_proto::location(converter, &at)),
        });
        converted.push(pieces.collect());
    }
    Some(PlanTextResult { lines: converted })
}
