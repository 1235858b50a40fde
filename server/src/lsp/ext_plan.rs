//! The additions to the protocol that carry a plan and its proof. They are as public as those of
//! `ext`.

use lsp_types::{Location, Url};
use serde::{Deserialize, Serialize};

use crate::views::plan::text::Tone;
use crate::views::plan::{Proof, SliceState};

pub const PLAN: &str = "devrites/plan";
pub const PLAN_TEXT: &str = "devrites/planText";

#[derive(Deserialize)]
pub struct PlanParams {
    /// The workspace's folder, or a file in it.
    pub uri: Url,
}

#[derive(Serialize)]
pub struct PlanResult {
    pub slug: String,
    pub plan: Section<SliceResult>,
    pub trace: Section<CriterionResult>,
}

#[derive(Serialize)]
pub struct Section<T> {
    pub summary: String,
    pub problems: Vec<String>,
    pub items: Vec<T>,
}

/// An id, with the place that defines it.
#[derive(Serialize)]
pub struct Link {
    pub id: String,
    pub location: Option<Location>,
}

#[derive(Serialize)]
pub struct SliceResult {
    #[serde(flatten)]
    pub name: Link,
    pub title: String,
    pub state: SliceState,
    pub mark: char,
    pub depends_on: Vec<String>,
    pub blocked_by: Vec<String>,
    pub cycle_through: Option<String>,
    pub satisfies: Vec<String>,
    pub questions: Vec<Link>,
}

#[derive(Serialize)]
pub struct CriterionResult {
    #[serde(flatten)]
    pub name: Link,
    pub text: String,
    pub proof: Proof,
    pub mark: char,
    pub meaning: &'static str,
    pub slices: Vec<Link>,
    pub gates: Vec<Link>,
    pub evidence: Vec<Link>,
}

#[derive(Deserialize)]
pub struct PlanTextParams {
    pub uri: Url,
    pub view: PlanView,
    /// The columns that a line may take.
    pub width: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanView {
    Plan,
    Trace,
}

#[derive(Serialize)]
pub struct PlanTextResult {
    pub lines: Vec<Vec<TextPiece>>,
}

#[derive(Serialize)]
pub struct TextPiece {
    pub text: String,
    pub tone: Tone,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}
