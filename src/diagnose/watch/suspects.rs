//! Lists of the lines that ran, by what they do. [`super::rank`] and [`super::score`] choose
//! among them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::compare::Comparison;
use super::finding::ShownLine;
use super::outline::Statement;
use super::record::Moment;

const MOST_LINES: usize = 8;

/// A line, and the moment whose values to show.
pub(super) type Suspect = (u32, Option<Moment>);

pub(super) struct Ranker<'r, 'a> {
    pub run: &'r Comparison<'a>,
    pub source: &'a [&'a str],
    pub lopsided: &'r BTreeSet<u32>,
}

impl<'a> Ranker<'_, 'a> {
    /// Each time that sums such as `y = row + DOWN[way]` have made a new pair of coordinates.
    pub fn aims(&self, moments: &[Moment]) -> Vec<(Moment, [i64; 2])> {
        let record = self.run.record;
        let mut aims = Vec::new();
        let mut last: Option<(&str, Moment)> = None;
        for &at in moments {
            let statement = self.run.outline.at(record.visits[at].line);
            if !(statement.has_sum && statement.has_subscript) || statement.is_store {
                continue;
            }
            for &name in &statement.writes {
                if let Some((other, other_at)) = last.filter(|(other, _)| *other != name)
                    && let [Some(a), Some(b)] = [other, name].map(|name| record.number(name, at))
                {
                    aims.extend([(other_at, [a, b]), (at, [a, b])]);
                    last = None;
                } else {
                    last = Some((name, at));
                }
            }
        }
        aims
    }

    /// `seeds`, then the lines `among` those given that write what they read, and so on.
    pub fn feeders(&self, seeds: &[Suspect], among: &[Suspect]) -> Vec<Suspect> {
        let outline = self.run.outline;
        let function_at =
            |line: u32| outline.functions.range(..=line).next_back().map(|(_, it)| it);
        let mut found = seeds.to_vec();
        let mut done = 0;
        while done < found.len() && found.len() < 2 * MOST_LINES {
            let reader = found[done].0;
            for &(line, at) in among {
                for name in &outline.at(reader).reads {
                    let caller =
                        function_at(reader).filter(|(_, parameters)| parameters.contains(name));
                    let statement = outline.at(line);
                    let returns = statement.is_jump && !statement.reads.is_empty();
                    let feeds = statement.writes.contains(name)
                        || statement.is_store
                            && statement.writes.is_empty()
                            && statement.reads.first() == Some(name)
                            && !statement.is_test
                        || returns
                            && function_at(line).is_some_and(|(function, _)| function == name)
                        || caller.is_some_and(|(function, _)| statement.reads.contains(function));
                    if feeds && found.iter().all(|other| other.0 != line) {
                        found.push((line, at));
                    }
                }
            }
            done += 1;
        }
        found
    }

    pub fn is_board(&self, name: &str) -> bool {
        self.run.holders.iter().any(|holder| holder.variable.name == name)
    }

    /// The lines of these moments, each once, the last to run first.
    pub fn latest(&self, moments: impl IntoIterator<Item = Moment>) -> Vec<Suspect> {
        self.earliest(Vec::from_iter(moments).into_iter().rev())
    }

    pub fn earliest(&self, moments: impl IntoIterator<Item = Moment>) -> Vec<Suspect> {
        let mut seen = BTreeSet::new();
        let lines = moments.into_iter().map(|at| (self.run.record.visits[at].line, Some(at)));
        lines
            .filter(|(line, _)| self.run.outline.lines.contains_key(line) && seen.insert(*line))
            .collect()
    }

    pub fn lines_run(&self, moments: Range<Moment>) -> BTreeSet<u32> {
        moments.map(|at| self.run.record.visits[at].line).collect()
    }

    pub fn such(&self, lines: &[Suspect], test: impl Fn(&Statement<'a>) -> bool) -> Vec<Suspect> {
        lines.iter().copied().filter(|(line, _)| test(self.run.outline.at(*line))).collect()
    }

    pub fn text(&self, line: u32) -> &str {
        self.source.get((line as usize).wrapping_sub(1)).unwrap_or(&"")
    }

    /// The first few different lines of these.
    pub fn show(&self, ranked: impl IntoIterator<Item = Suspect>) -> Vec<ShownLine> {
        const MOST_LETTERS: usize = 160;
        let mut seen = BTreeSet::new();
        let suspects = ranked.into_iter().filter(|&(line, _)| seen.insert(line)).take(MOST_LINES);
        let shown = suspects.map(|(line, at)| ShownLine {
            line,
            source: self.text(line).trim().chars().take(MOST_LETTERS).collect(),
            values: at.map_or(Vec::new(), |at| self.values(at)),
        });
        shown.collect()
    }

    /// The integers that a line names, once it has run, with those that it writes first.
    fn values(&self, mut at: Moment) -> Vec<(String, i64)> {
        const MOST_VALUES: usize = 6;
        let record = self.run.record;
        let visit = record.visits[at];
        // A function that it calls may give what it writes.
        let called = record.visits.get(at + 1).map(|next| &record.calls[next.call]);
        if let Some(call) =
            called.filter(|it| it.parent == Some(visit.call) && it.recursed_from.is_none())
        {
            at = if call.open.end < record.visits.len() { call.open.end } else { at };
        }
        while record
            .visits
            .get(at + 1)
            .is_some_and(|next| (next.line, next.call) == (visit.line, visit.call))
        {
            at += 1;
        }
        let mut seen = BTreeSet::new();
        let names = self.run.outline.at(visit.line).names().filter(|name| seen.insert(*name));
        let values = names.filter_map(|name| Some((name.to_owned(), record.number(name, at)?)));
        values.take(MOST_VALUES).collect()
    }
}
