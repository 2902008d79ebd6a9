//! Lines that treat rows and columns unevenly, such as `sea[nx][y]`: a common slip.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::Outline;

/// What tells the names of the two coordinates apart.
const AXES: [[&str; 2]; 6] =
    [["x", "y"], ["X", "Y"], ["r", "c"], ["R", "C"], ["row", "col"], ["Row", "Col"]];

/// The lines that use one name of a pair more than the other, with no line near them that does the
/// opposite.
pub(super) fn lopsided(outline: &Outline) -> BTreeSet<u32> {
    const NEAR: u32 = 3;
    let names = BTreeSet::from_iter(outline.lines.values().flat_map(|it| it.names()));
    let mut twins = Vec::new();
    for &name in &names {
        let others = AXES.iter().flat_map(|[one, other]| {
            name.match_indices(one)
                .map(move |(at, _)| format!("{}{other}{}", &name[..at], &name[at + one.len()..]))
        });
        twins.extend(others.filter_map(|other| Some([name, *names.get(&other[..])?])));
    }
    let leanings = BTreeMap::from_iter(outline.lines.iter().map(|(&line, statement)| {
        let count = |name: &str| statement.names().filter(|&other| other == name).count() as i64;
        (line, Vec::from_iter(twins.iter().map(|[one, other]| count(one) - count(other))))
    }));
    let is_lopsided = |line: u32, leaning: &[i64]| {
        let opposite = Vec::from_iter(leaning.iter().map(|more| -more));
        // An even line is its own opposite.
        leanings.range(line.saturating_sub(NEAR)..=line + NEAR).all(|(_, near)| *near != opposite)
    };
    leanings.iter().filter(|(line, it)| is_lopsided(**line, it)).map(|(&line, _)| line).collect()
}
