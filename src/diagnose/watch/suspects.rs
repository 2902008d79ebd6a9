//! Lists of the lines that ran, by what they do. [`super::rank`] chooses among them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::compare::Comparison;
use super::finding::ShownLine;
use super::outline::Statement;
use super::record::Moment;

const MOST_LINES: usize = 8;

/// A line, and the moment whose values to show.
pub(super) type Suspect = (u32, Option<Moment>);

/// Up to `most` lines of a list that no earlier list gave.
pub(super) type Share<'s> = (&'s [Suspect], usize);

pub(super) struct Ranker<'r, 'a> {
    pub run: &'r Comparison<'a>,
    pub source: &'a [&'a str],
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

    /// The tests that follow an aim until the next, the last first.
    pub fn tests_after(
        &self,
        aim: Option<&(Moment, [i64; 2])>,
        moments: &[Moment],
    ) -> Vec<Suspect> {
        let Some(&(aimed, _)) = aim else { return Vec::new() };
        let mut later = Vec::from_iter(moments.iter().copied().filter(|&at| at > aimed));
        let is_loop = |&at: &Moment| self.run.outline.at(self.run.record.visits[at].line).is_loop;
        later.truncate(later.iter().position(is_loop).map_or(later.len(), |at| at + 1));
        // A helper such as `inside` tests in its `return`.
        let lines =
            self.such(&self.latest(&later), |it| it.is_test || it.is_jump && !it.reads.is_empty());
        [self.such(&lines, |it| !it.is_loop), lines].concat()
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

    /// Among these lines, those that copy a board whole, and then those that put it back.
    pub fn copies(&self, among: &[Suspect], moments: Range<Moment>) -> Vec<Suspect> {
        let record = self.run.record;
        let is_board = |name: &&str| self.is_board(name);
        let moments = record.without_branches(moments);
        let follows_branch = |&at: &Moment| {
            record.visits[at].is_resumed
                && record.calls[record.visits[at - 1].call].recursed_from.is_some()
        };
        let back = moments.iter().position(follows_branch).unwrap_or(moments.len());
        let after = &moments[back..];
        let undo = after.first().map_or(0, |&at| record.end_of_pass(at));
        let undo =
            self.earliest(&Vec::from_iter(after.iter().copied().take_while(|&at| at <= undo)));
        // The end of the earlier branch, where a board that all calls share is restored.
        let ending = after.first().map_or(0..0, |&at| at.saturating_sub(120)..at);
        let ending = self.latest(&Vec::from_iter(ending));
        let is_copy = |it: &Statement| {
            let boards = BTreeSet::from_iter(it.names().filter(is_board));
            !it.is_test && (boards.len() > 1 || !it.is_store && it.writes.iter().any(is_board))
        };
        let mut lines = self.such(among, is_copy);
        lines.extend(self.effects(&undo));
        lines.extend(self.effects(&ending[..ending.len().min(6)]));
        lines
    }

    /// Those lines that can change the board or hand it on, or that compute nothing at all.
    pub fn effects(&self, lines: &[Suspect]) -> Vec<Suspect> {
        self.such(lines, |it| {
            let has_board = it.has_call && it.names().any(|name| self.is_board(name));
            !it.is_test && !it.is_jump && (it.is_store || has_board || it.reads.is_empty())
        })
    }

    pub fn is_board(&self, name: &str) -> bool {
        self.run.holders.iter().any(|holder| holder.variable.name == name)
    }

    /// The lines of these moments, each once, the last to run first.
    pub fn latest(&self, moments: &[Moment]) -> Vec<Suspect> {
        self.earliest(&Vec::from_iter(moments.iter().rev().copied()))
    }

    pub fn earliest(&self, moments: &[Moment]) -> Vec<Suspect> {
        let mut seen = BTreeSet::new();
        let lines = moments.iter().map(|&at| (self.run.record.visits[at].line, Some(at)));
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

    pub fn show(&self, shares: &[Share]) -> Vec<ShownLine> {
        const MOST_LETTERS: usize = 160;
        let mut shown: Vec<ShownLine> = Vec::new();
        for &(suspects, most) in shares {
            let full = MOST_LINES.min(shown.len() + most);
            for &(line, at) in suspects {
                if shown.len() < full && shown.iter().all(|other| other.line != line) {
                    let source = self.text(line).trim().chars().take(MOST_LETTERS).collect();
                    let values = at.map_or(Vec::new(), |at| self.values(at));
                    shown.push(ShownLine { line, source, values });
                }
            }
        }
        shown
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
