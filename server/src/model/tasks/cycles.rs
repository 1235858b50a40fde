//! Finding the cycles among the dependencies of slices.

/// One dependency of a slice.
#[derive(Clone, Copy, Debug)]
pub struct Edge<T> {
    /// What stands for it in a cycle, such as the id where the dependency names it.
    pub id: T,
    /// The index of the slice with that id.
    pub target: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotStarted,
    /// The slice is at this index of the path.
    OnPath(usize),
    Finished,
}

/// A slice on the path of the search.
struct Step {
    slice: usize,
    edges_followed: usize,
}

/// Cycles that share no slice, each as its dependencies in order. `edges` has a list for each
/// slice.
pub fn find_cycles<T: Copy>(edges: &[Vec<Edge<T>>]) -> Vec<Vec<T>> {
    let mut cycles = Vec::new();
    let mut visits = vec![Visit::NotStarted; edges.len()];
    for start in 0..edges.len() {
        if visits[start] == Visit::NotStarted {
            search_from(start, edges, &mut visits, &mut cycles);
        }
    }
    cycles
}

/// A depth-first search. It keeps its own stack, since a chain of 10,000 slices would overflow the
/// thread's.
fn search_from<T: Copy>(
    start: usize,
    edges: &[Vec<Edge<T>>],
    visits: &mut [Visit],
    cycles: &mut Vec<Vec<T>>,
) {
    let mut path = vec![Step {
        slice: start,
        edges_followed: 0,
    }];
    visits[start] = Visit::OnPath(0);
    // The steps before this index may be in a cycle that was found already.
    let mut first_free = 0;
    while let Some(step) = path.last_mut() {
        let Some(edge) = edges[step.slice].get(step.edges_followed) else {
            visits[step.slice] = Visit::Finished;
            path.pop();
            first_free = first_free.min(path.len());
            continue;
        };
        step.edges_followed += 1;
        match visits[edge.target] {
            Visit::NotStarted => {
                visits[edge.target] = Visit::OnPath(path.len());
                path.push(Step {
                    slice: edge.target,
                    edges_followed: 0,
                });
            }
            Visit::OnPath(index) if index >= first_free => {
                let cycle = path[index..]
                    .iter()
                    .map(|step| edges[step.slice][step.edges_followed - 1].id);
                cycles.push(cycle.collect());
                first_free = path.len();
            }
            Visit::OnPath(_) | Visit::Finished => {}
        }
    }
}
