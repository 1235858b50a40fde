//! Ids that are defined twice, or not at all. A false alarm is worse than a miss here.

pub(super) mod duplicates;
pub(super) mod undefined;
