//! Chooses the lines to show, by following the coordinates of the cell where a fish or the shark
//! should have gone.
//!
//! | The program | First come |
//! |---|---|
//! | computed that cell, and did not go there | the tests that it made then |
//! | computed it, and stored something | the stores |
//! | never computed it | the lines that feed its coordinates |
//! | went wrong only in a later branch | the lines that copy and restore the board |
//!
//! An order is a guess, and is shown as one. The values beside each line are from the record.

use std::ops::Range;

use super::compare::Comparison;
use super::finding::ShownLine;
use super::layout::Numbers;

use super::record::{CallId, Moment};
use super::suspects::{Ranker, Share, Suspect};
use crate::board::{Cell, Fish};

/// Where in the record to look.
pub(super) enum Scene {
    Move(MoveScene),
    Bite(BiteScene),
}

/// What became of the fish that should move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symptom {
    /// A fish is lost, doubled, or wrong in one variable only.
    Stores,
    Elsewhere,
    Stays,
    /// It stays, and the one before it moves.
    MovesAgain,
    /// It stays, and an eaten one moves.
    EatenMoves,
    /// Something was wrong before the round began.
    Inherited,
}

pub(super) struct MoveScene {
    pub symptom: Symptom,
    pub target: Cell,
    pub shark: Cell,
    pub mover: Option<Fish>,
    pub variable: String,
    /// The right moves of the first round.
    pub right_moves: Range<Moment>,
    /// From the board that the shark chose on to this round's first move.
    pub bite: Range<Moment>,
    /// From the last right move to the stores of this one, and when those changed `variable`.
    pub search: Range<Moment>,
    pub stores: Range<Moment>,
    pub changes: Vec<Moment>,
    pub is_first_round: bool,
    pub is_later_branch: bool,
}

pub(super) struct BiteScene {
    /// The call of the search until the fish have moved, and from then on.
    pub before: Range<Moment>,
    pub choice: Range<Moment>,
    pub moves: Range<Moment>,
    pub target: Cell,
    pub calls: Vec<CallId>,
    pub is_changed: bool,
    pub is_later_branch: bool,
}

impl Ranker<'_, '_> {
    pub fn lines(&self, scene: &Scene) -> Vec<ShownLine> {
        match scene {
            Scene::Move(scene) => self.for_move(scene),
            Scene::Bite(scene) => self.for_bite(scene),
        }
    }

    fn for_move(&self, scene: &MoveScene) -> Vec<ShownLine> {
        let record = self.run.record;
        let search = record.without_branches(scene.search.start..scene.stores.start);
        let searched = self.latest(&search);
        let first_store = scene.stores.start.min(record.visits.len() - 1);
        let block = record.start_of_pass(first_store, self.run.outline)..scene.stores.end;
        let block = self.earliest(&Vec::from_iter(block.filter(|_| !scene.stores.is_empty())));
        let all = [&block[..], &searched].concat();
        let changes = self.earliest(&scene.changes);
        let stores = self.such(&block, |it| !it.is_test && !it.is_jump);
        let named = self.such(&all, |it| it.writes.contains(&&scene.variable[..]));
        let tests = self.such(&searched, |it| it.is_test && !it.is_loop);
        let loops = self.such(&searched, |it| it.is_loop);
        let jumps = self.such(&searched, |it| it.is_jump && it.reads.is_empty());
        let aims = self.aims(&search);
        let sums = self.feeders(&self.latest(&Vec::from_iter(aims.iter().map(|aim| aim.0))), &all);
        let inputs = self.feeders(&stores, &all);
        // What no right move has run is under more suspicion.
        let proven = self.lines_run(scene.right_moves.clone());
        let mut new = self.earliest(&search);
        new.retain(|(line, _)| proven.len() > 4 && !proven.contains(line));
        let bite = self.latest(&record.without_branches(scene.bite.clone()));
        let bite = Vec::from_iter(bite.into_iter().filter(|(line, _)| !proven.contains(line)));
        let copies = self.copies(&bite, scene.bite.clone());
        let eating = self.effects(&bite);
        let is_at = |aim: &(Moment, [i64; 2]), cell: Cell| aims_at(aim.1, cell);
        let hit = aims.iter().rfind(|aim| is_at(aim, scene.target));
        let tested = self.tests_after(hit, &search);
        let is_blocked = aims.last().is_some_and(|aim| {
            is_at(aim, scene.shark) || aim.1.iter().any(|at| !(0..=4).contains(at))
        });
        // The loop over the fish, if its body never runs for this one.
        let number = scene.mover.map_or(0, |fish| i64::from(fish.number()));
        let mut outer = self.such(&loops, |it| !it.writes.is_empty());
        outer.retain(|&(line, _)| {
            let counts = |at: Moment| record.number(self.run.outline.at(line).writes[0], at);
            let passes =
                Vec::from_iter(search.iter().copied().filter(|&at| record.visits[at].line == line));
            let enters = |at: Moment| {
                record
                    .visits
                    .get(at + 1)
                    .is_some_and(|next| self.run.outline.at(next.line).guard == Some(line))
            };
            let is_over_fish = self.text(line).contains("16")
                || self.text(line).contains("17")
                || passes.iter().any(|&at| counts(at) > Some(9));
            is_over_fish && !passes.iter().any(|&at| counts(at) == Some(number) && enters(at))
        });
        let own: Vec<Share> = match scene.symptom {
            Symptom::EatenMoves => vec![(&eating, 3), (&tests, 3), (&jumps, 2)],
            Symptom::Stays if !outer.is_empty() => {
                vec![(&outer, 2), (&jumps, 2), (&tests, 2)]
            }
            Symptom::Stores => {
                vec![
                    (&changes, 2),
                    (&stores, 6),
                    (&block, 1),
                    (&named, 2),
                    (&tests, 2),
                    (&inputs, 3),
                ]
            }
            Symptom::Inherited => vec![(&copies, 5), (&eating, 8)],
            Symptom::MovesAgain => vec![(&jumps, 3), (&tests, 2), (&changes, 1), (&new, 2)],
            Symptom::Elsewhere if aims.last().is_some_and(|aim| is_at(aim, scene.target)) => {
                vec![(&changes, 3), (&stores, 3), (&sums, 3)]
            }
            _ if hit.is_some() => {
                vec![(&tested, 3), (&new, 2), (&jumps, 1), (&changes, 2), (&sums, 2)]
            }
            Symptom::Elsewhere if is_blocked => vec![(&tests, 3), (&sums, 4), (&changes, 1)],
            Symptom::Elsewhere => vec![(&new, 2), (&sums, 5), (&tests, 2), (&changes, 1)],
            Symptom::Stays => vec![(&new, 3), (&jumps, 1), (&tests, 3), (&loops, 2), (&sums, 3)],
        };
        let mut shares: Vec<Share> = Vec::new();
        if !scene.is_first_round && scene.symptom != Symptom::Stores {
            // The moves of the first round were right, so what differs since then comes first.
            shares.push((&copies, if scene.is_later_branch { 3 } else { 0 }));
            shares.extend([(&eating[..], 3), (own[0].0, 1), (&eating[..], 1)]);
        }
        shares.extend(own);
        shares.extend([
            (&tests[..], 8),
            (&sums, 8),
            (&stores, 8),
            (&jumps, 8),
            (&eating, 8),
            (&searched, 8),
        ]);
        self.show(&shares)
    }

    fn for_bite(&self, scene: &BiteScene) -> Vec<ShownLine> {
        let record = self.run.record;
        let proven = self.lines_run(scene.moves.clone());
        let unproven = |mut lines: Vec<Suspect>| {
            lines.retain(|(line, _)| !proven.contains(line));
            lines
        };

        let mut choice = record.without_branches(scene.choice.clone());
        choice.retain(|&at| !proven.contains(&record.visits[at].line));
        let chosen = self.earliest(&choice);
        let before = unproven(self.latest(&record.without_branches(scene.before.clone())));
        let entered = scene.calls.iter().rev().map(|&call| record.calls[call].open.start);
        let entered =
            Vec::from_iter(entered.flat_map(|at| at - 1..record.visits.len().min(at + 12)));
        let entered = unproven(self.earliest(&entered));
        let all = [&chosen[..], &before].concat();
        let aims = self.aims(&choice);
        let hit = aims.iter().find(|aim| aims_at(aim.1, scene.target));
        let tested = self.tests_after(hit, &choice);
        let sums =
            self.feeders(&self.earliest(&Vec::from_iter(aims.iter().map(|aim| aim.0))), &all);
        let tests = self.such(&chosen, |it| it.is_test && !it.is_loop);
        let loops = self.such(&chosen, |it| it.is_loop);
        let jumps = self.such(&chosen, |it| it.is_jump);
        let plain = self.such(&chosen, |it| !it.is_test);
        let calls = self.such(&all, |it| it.has_call && !it.is_test);
        let eating = self.effects(&[&entered[..], &chosen].concat());
        let copies = self.copies(&[&entered[..], &all].concat(), scene.choice.clone());
        let was_called = scene.calls.iter().any(|&call| {
            let call = &record.calls[call];
            let names = self.run.outline.functions.get(&call.function).map_or(&[][..], |it| &it.1);
            let numbers = Vec::from_iter(
                names.iter().filter_map(|name| record.number(name, call.open.start)),
            );
            numbers.windows(2).any(|pair| aims_at([pair[0], pair[1]], scene.target))
        });
        let mut shares: Vec<Share> = Vec::new();
        if scene.is_changed || scene.is_later_branch && hit.is_some() {
            shares.push((&copies, if scene.is_changed || was_called { 5 } else { 2 }));
        }
        if was_called {
            shares.extend([(&eating[..], 4), (&plain, 2)]);
        } else if hit.is_some() {
            shares.extend([(&tested[..], 3), (&jumps, 1), (&eating, 3), (&sums, 2)]);
        } else {
            shares.extend([(&sums[..], 2), (&loops, 1), (&tests, 3), (&jumps, 2), (&sums, 2)]);
        }
        shares.extend([(&tests[..], 8), (&sums, 8), (&calls, 8), (&chosen, 8), (&before, 8)]);
        self.show(&shares)
    }

    /// The lines that feed the output, and a variable among them that held the right answer.
    pub fn for_score(&self, answer: u32) -> (Vec<ShownLine>, Option<(String, u32)>) {
        let Comparison { record, outline, held, ended, .. } = self.run;
        let proven = self.lines_run(held[0].get(1).map_or(0, |&at| at)..ended[0].unwrap_or(0));
        let mut all = self.latest(&Vec::from_iter(0..record.visits.len()));
        all.extend(outline.lines.keys().map(|&line| (line, None)));
        all.retain(|(line, _)| !proven.contains(line));
        let prints = |(line, _): &&Suspect| {
            let words = ["print", "cout", "console.", "write", "puts"];
            words.iter().any(|word| self.text(*line).contains(word))
        };
        let output = Vec::from_iter(all.iter().find(prints).copied());

        let scoring = self.such(&all, |it| {
            !it.reads.is_empty() && !it.is_loop && !it.writes.iter().any(|name| self.is_board(name))
        });
        let feeders = self.feeders(&output, &scoring).split_off(output.len());
        let guard = |(line, _): &Suspect| {
            all.iter().find(|other| Some(other.0) == outline.at(*line).guard).copied()
        };
        let guards = Vec::from_iter(feeders.iter().filter_map(guard));
        let outer = Vec::from_iter(guards.iter().filter_map(guard));
        let calls = record.calls.iter().filter(|call| call.recursed_from.is_some());
        let calls = self.latest(&Vec::from_iter(calls.map(|call| call.open.start - 1)));
        let exits = self.such(&all, |it| it.is_jump && it.guard.is_some());
        let choice = Vec::from_iter(calls.iter().chain(&exits).filter_map(guard));
        let holder_of = |lines: &[Suspect]| {
            let names = lines.iter().flat_map(|(line, _)| outline.at(*line).names());
            // A number that small may be a fish, an index or a direction.
            names.filter(|name| answer > 17 && !self.is_board(name)).find_map(|name| {
                let values = record.values.iter().filter(|(variable, _)| variable.name == name);
                let mut values = values.flat_map(|(_, values)| values);
                let (at, _) = values.find(|(_, text)| Numbers::parse(text).contains(answer))?;
                Some((name.to_owned(), record.visits[*at].line))
            })
        };
        let held = holder_of(&[&output[..], &feeders[..feeders.len().min(4)]].concat());
        // What it prints from has the answer to the last, so the fault is in the printing.
        let has_answer = |&(line, at): &Suspect| {
            let mut values = outline.at(line).names().filter_map(|name| record.value(name, at?));
            values.any(|text| Numbers::parse(text).contains(answer))
        };
        let first: Share = (&output, usize::from(output.iter().any(has_answer)));
        let shares = [
            first,
            (&feeders, 1),
            (&guards, 1),
            (&feeders, 2),
            (&choice, 3),
            (&calls, 1),
            (&feeders, 2),
            (&output, 1),
            (&outer, 8),
            (&feeders, 8),
        ];
        (self.show(&shares), held)
    }
}

/// Programs put the row or the column first.
fn aims_at(pair: [i64; 2], cell: Cell) -> bool {
    let [row, column] = [cell.row(), cell.column()].map(i64::from);
    pair == [row, column] || pair == [column, row]
}
