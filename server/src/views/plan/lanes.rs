//! The lines that join the slices in the text, drawn in lanes as `git log --graph` draws them.
//!
//! A slice keeps a lane until the last slice that depends on it has been drawn.

use super::slices::PlannedSlice;

/// More would leave no room for the titles. The limit also keeps the drawing linear.
const MAX_LANES: usize = 10;

/// The drawing beside one slice.
pub(super) struct Row {
    /// The index of the slice.
    pub slice: usize,
    pub before_mark: String,
    pub after_mark: String,
    /// What goes on beneath it.
    pub below: String,
}

/// A row for each slice, below those that it depends on, and how many columns the widest takes.
/// None if that needs too many lanes.
pub(super) fn draw(slices: &[PlannedSlice]) -> Option<(Vec<Row>, usize)> {
    let order = dependencies_first(slices);
    let mut row_of = vec![0; slices.len()];
    for (row, &slice) in order.iter().enumerate() {
        row_of[slice] = row;
    }
    // The dependency that closes a cycle leads upwards, and so gets no line.
    let mut last_row = row_of.clone();
    for (index, slice) in slices.iter().enumerate() {
        for &dependency in &slice.dependencies {
            last_row[dependency] = last_row[dependency].max(row_of[index]);
        }
    }

    let mut lanes: [Option<usize>; MAX_LANES] = [None; MAX_LANES];
    let mut rows = Vec::new();
    let mut width = 0;
    for (row, &slice) in order.iter().enumerate() {
        let above = lanes;
        let joins = above.map(|it| it.is_some_and(|it| slices[slice].dependencies.contains(&it)));
        lanes = above.map(|lane| lane.filter(|&owner| last_row[owner] > row));
        let ends_here = |&lane: &usize| joins[lane] && lanes[lane].is_none();
        let is_free = |&lane: &usize| above[lane].is_none();
        let own = (0..MAX_LANES)
            .find(ends_here)
            .or_else(|| (0..MAX_LANES).find(is_free))?;
        if last_row[slice] > row {
            lanes[own] = Some(slice);
        }
        width = width.max(2 * own + 1);

        let first = joins.iter().position(|&it| it).unwrap_or(own).min(own);
        let last = joins.iter().rposition(|&it| it).unwrap_or(own).max(own);
        let mut cells = Vec::new();
        let mut below = String::new();
        for lane in 0..MAX_LANES {
            let goes_on = lanes[lane].is_some();
            cells.push(match (joins[lane], goes_on) {
                (true, true) if lane == first => '├',
                (true, false) if lane == first => '╰',
                (true, true) if lane == last => '┤',
                (true, false) if lane == last => '╯',
                (true, true) => '┼',
                (true, false) => '┴',
                (false, true) => '│',
                (false, false) if first < lane && lane < last => '─',
                (false, false) => ' ',
            });
            let is_crossed = first <= lane && lane < last;
            cells.push(if is_crossed { '─' } else { ' ' });
            below.push_str(if goes_on { "│ " } else { "  " });
        }
        let after_mark = String::from_iter(&cells[2 * own + 1..]);
        rows.push(Row {
            slice,
            before_mark: String::from_iter(&cells[..2 * own]),
            after_mark: after_mark.trim_end().into(),
            below: below.trim_end().into(),
        });
    }
    Some((rows, width))
}

/// The order of the file, but that a slice which is needed earlier moves up. The search keeps its
/// own stack, since a long chain would overflow the thread's.
fn dependencies_first(slices: &[PlannedSlice]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; slices.len()];
    for start in 0..slices.len() {
        if std::mem::replace(&mut is_seen[start], true) {
            continue;
        }
        let mut path = vec![(start, slices[start].dependencies.iter())];
        while let Some((slice, dependencies)) = path.last_mut() {
            if let Some(&next) = dependencies.find(|&&it| !is_seen[it]) {
                is_seen[next] = true;
                path.push((next, slices[next].dependencies.iter()));
            } else {
                order.push(*slice);
                path.pop();
            }
        }
    }
    order
}
