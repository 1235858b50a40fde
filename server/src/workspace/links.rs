//! Which of a workspace's definitions name which, so that a question or a decision can be shown with
//! all that it touches.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::{BuiltSlices, Location, Workspace};
use crate::markdown::{Field, lines};
use crate::model::artifact::{ASSUMPTIONS, DECISIONS, GATES};
use crate::model::definition::Form;
use crate::model::gates::Ledger;
use crate::model::ids::{self, Family, Id};
use crate::model::question_id::question_ids_in;
use crate::model::questions::{Name, Question};
use crate::text::{clipped, one_line};

/// Nobody reads more beside a question, and with no limit a report could grow with the square of
/// the files.
const MAX_LINKS: usize = 50;
const MAX_SUMMARY_CHARS: usize = 400;

/// Something that has an id.
pub struct Node<'a> {
    pub id: String,
    pub at: Location,
    /// Its lines in the file.
    pub extent: &'a str,
    kind: NodeKind<'a>,
    summary: OnceCell<String>,
}

enum NodeKind<'a> {
    Question(&'a Question<'a>),
    /// A decision or an assumption, with its gist.
    Record(&'a str),
    Slice {
        is_built: bool,
    },
    Other,
}

impl Node<'_> {
    /// What it says, on one line. Many others may show it, so it is worked out once.
    pub fn summary(&self) -> &str {
        let shorten = || one_line(&clipped(&self.full_summary(), MAX_SUMMARY_CHARS));
        self.summary.get_or_init(shorten)
    }

    fn full_summary(&self) -> String {
        match self.kind {
            NodeKind::Question(question) => {
                let wording = question.text(Name::Question).unwrap_or_default();
                match question.outcome().and(question.text(Name::Answer)) {
                    Some(answer) => format!("{wording} Answer: {answer}"),
                    None => wording,
                }
            }
            NodeKind::Record(gist) => gist.into(),
            NodeKind::Slice { .. } => {
                let title = self.at.title();
                let mut fields = lines(self.extent).filter_map(|line| Field::parse(line.text));
                match fields.find(|field| field.key.eq_ignore_ascii_case("goal")) {
                    Some(goal) if title.is_empty() => goal.value.into(),
                    Some(goal) => format!("{title}: {}", goal.value),
                    None => title,
                }
            }
            NodeKind::Other => self.at.title(),
        }
    }

    /// None unless it is a slice.
    pub const fn is_built(&self) -> Option<bool> {
        match self.kind {
            NodeKind::Slice { is_built } => Some(is_built),
            _ => None,
        }
    }
}

/// It is made once for a workspace, so that to ask about each of its ids takes linear time.
pub struct Links<'a> {
    nodes: Vec<Node<'a>>,
    by_id: HashMap<String, usize>,
    /// For a range, as in `AC-001 to AC-003`.
    by_number: BTreeMap<Id, usize>,
    /// For each node, those that it names.
    names: Vec<Vec<usize>>,
    /// For each node, those that name it.
    named_by: Vec<Vec<usize>>,
}

impl<'a> Links<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let mut links = Self {
            nodes: Vec::new(),
            by_id: HashMap::new(),
            by_number: BTreeMap::new(),
            names: Vec::new(),
            named_by: Vec::new(),
        };
        links.add_questions(workspace);
        links.add_records(workspace);
        links.add_definitions(workspace);
        links.read_new_names();
        for (index, names) in links.names.iter().enumerate() {
            for &named in names {
                links.named_by[named].push(index);
            }
        }
        links
    }

    /// Adds the ids that nothing else cites, such as `G1` and `T1`, for one who asks for them.
    pub fn with_gates_and_tests(mut self, workspace: &'a Workspace) -> Self {
        let mut places = Vec::from_iter(
            workspace
                .definitions_in(Family::Test)
                .map(|it| (it.document, it.definition.span)),
        );
        if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
            let spans = ledger
                .gates
                .iter()
                .map(|gate| ledger.document.span(gate.id));
            places.extend(spans.map(|span| (ledger.document, span)));
        }
        for (document, span) in places {
            self.add(Node {
                id: span.slice(document.text()).into(),
                at: document.locate(span),
                extent: document.definition_text(span),
                summary: OnceCell::new(),
                kind: NodeKind::Other,
            });
        }
        self.read_new_names();
        self
    }

    pub fn get(&self, id: &str) -> Option<&Node<'a>> {
        Some(&self.nodes[*self.by_id.get(id)?])
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.id.as_str())
    }

    /// What `id` names, and then what names it.
    pub fn around(&self, id: &str) -> Vec<&Node<'a>> {
        let Some(&own) = self.by_id.get(id) else {
            return Vec::new();
        };
        let mut indices = self.names[own].clone();
        for &index in self.named_by[own].iter().take(MAX_LINKS) {
            if indices.len() < MAX_LINKS && !indices.contains(&index) {
                indices.push(index);
            }
        }
        indices.into_iter().map(|it| &self.nodes[it]).collect()
    }

    /// The slices that rest on `id`: those around it, and those that satisfy a criterion around it.
    pub fn slices_resting_on(&self, id: &str) -> Vec<&Node<'a>> {
        let mut seen = HashSet::new();
        let mut slices = Vec::new();
        for node in self.around(id) {
            let mut candidates = vec![node];
            if node.id.starts_with(Family::Criterion.prefix()) {
                let naming = self.named_by[self.by_id[&node.id]].iter().take(MAX_LINKS);
                candidates.extend(naming.map(|&index| &self.nodes[index]));
            }
            for candidate in candidates {
                if candidate.is_built().is_some() && seen.insert(&candidate.id) {
                    slices.push(candidate);
                }
            }
        }
        slices
    }

    /// Reads what each node names that has been added since the last call.
    fn read_new_names(&mut self) {
        for index in self.names.len()..self.nodes.len() {
            self.names.push(self.named_by_node(&self.nodes[index]));
        }
        self.named_by.resize(self.nodes.len(), Vec::new());
    }

    /// The nodes that `node` names, each once.
    fn named_by_node(&self, node: &Node) -> Vec<usize> {
        let mut texts = vec![node.extent];
        if let NodeKind::Question(question) = node.kind {
            texts = question.extents().collect();
        }
        let mut named = Vec::new();
        let mut add = |index: usize| {
            if named.len() < MAX_LINKS && self.nodes[index].id != node.id && !named.contains(&index)
            {
                named.push(index);
            }
        };
        for text in texts {
            for mention in ids::scan(text) {
                // `shelf/SLICE-009` belongs to another workspace.
                if is_after_slug(text, mention.span.start) {
                    continue;
                }
                if let Some((first, _)) = mention.range_from {
                    let range = self.by_number.range(first.min(mention.id)..=mention.id);
                    for (_, &index) in range.take(MAX_LINKS) {
                        add(index);
                    }
                } else if let Some(&index) = self.by_number.get(&mention.id) {
                    add(index);
                }
            }
            for id in question_ids_in(text) {
                if let Some(&index) = self.by_id.get(id) {
                    add(index);
                }
            }
        }
        named
    }

    fn add_questions(&mut self, workspace: &'a Workspace) {
        let Some(file) = workspace.questions() else {
            return;
        };
        for question in workspace.question_list().iter() {
            self.add(Node {
                id: question.id.into(),
                at: file.at(question.anchor()),
                extent: question.extents().next().unwrap_or_default(),
                summary: OnceCell::new(),
                kind: NodeKind::Question(question),
            });
        }
    }

    fn add_records(&mut self, workspace: &'a Workspace) {
        for document in [DECISIONS, ASSUMPTIONS]
            .iter()
            .filter_map(|it| workspace.document(it))
        {
            for record in document.records() {
                self.add(Node {
                    id: record.id.clone(),
                    at: document.at(record.extent),
                    extent: record.extent,
                    summary: OnceCell::new(),
                    kind: NodeKind::Record(record.gist()),
                });
            }
        }
    }

    fn add_definitions(&mut self, workspace: &'a Workspace) {
        let built = BuiltSlices::new(workspace);
        // A test's id, such as `T1`, means something only in the test plan.
        for family in Family::all().filter(|it| !matches!(it, Family::Question | Family::Test)) {
            let mut sites = Vec::from_iter(workspace.definitions_in(family));
            sites.sort_by_key(|site| site.definition.form);
            for site in sites {
                let id = site.definition.id;
                // A line that merely starts with such an id is no entry.
                let is_record = matches!(family, Family::Decision | Family::Assumption);
                if self.by_number.contains_key(&id)
                    || (is_record && site.definition.form == Form::Loose)
                {
                    continue;
                }
                self.add(Node {
                    id: id.to_string(),
                    at: site.location(),
                    extent: site.document.definition_text(site.definition.span),
                    kind: match family {
                        Family::Slice => NodeKind::Slice {
                            is_built: built.contains(id.number),
                        },
                        _ => NodeKind::Other,
                    },
                    summary: OnceCell::new(),
                });
            }
        }
    }

    /// The first with an id counts.
    fn add(&mut self, node: Node<'a>) {
        if node.id.is_empty() || self.by_id.contains_key(&node.id) {
            return;
        }
        if let Some((id, length)) = Id::at_start(&node.id)
            && length == node.id.len()
        {
            self.by_number.insert(id, self.nodes.len());
        }
        self.by_id.insert(node.id.clone(), self.nodes.len());
        self.nodes.push(node);
    }
}

/// Whether a slug and a slash stand before `offset`, and not another id as in `AC-001/AC-002`.
fn is_after_slug(text: &str, offset: usize) -> bool {
    let before = text[..offset].strip_suffix('/');
    before.is_some_and(|it| it.ends_with(|c: char| c.is_ascii_lowercase()))
}
