//! What an id stands for, shown beside a question or a decision so that nobody has to open the spec.

use serde::Serialize;

use crate::workspace::{Links, Node, layout};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reference {
    pub id: String,
    pub text: String,
    /// From the project's folder.
    pub path: String,
    pub line: usize,
    /// Only for a slice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built: Option<bool>,
}

impl Reference {
    pub fn new(node: &Node) -> Self {
        let path = node.at.path();
        Self {
            id: node.id.clone(),
            text: node.summary().into(),
            path: layout::relative(path, layout::project_holding(path)),
            line: node.at.line_number(),
            built: node.is_built(),
        }
    }

    /// The ids that `id` names, and those that name it.
    pub fn around(links: &Links, id: &str) -> Vec<Self> {
        links.around(id).into_iter().map(Self::new).collect()
    }

    /// As in `SLICE-002 (built)`.
    pub fn name(&self) -> String {
        match self.built {
            Some(true) => format!("{} (built)", self.id),
            Some(false) => format!("{} (not built)", self.id),
            None => self.id.clone(),
        }
    }
}
