//! Follows each variable that holds a board through the right game, until one leaves it.
//!
//! A variable is off the right game whenever a swap or a copy is half made, and that is no mistake.
//! So such a *detour* counts only if it is neither of these:
//!
//! - a way to a later position of the same round, however it gets there;
//! - a blend of the position that it left and the one that it reaches, as a copy is.

use std::collections::{HashMap, HashSet};

use super::game::{BiteId, Game, PositionId};
use super::record::{Moment, Record, Value};
use super::storage::{Arrangement, Storage};
use crate::board::{Board, Cell, Fish};

/// The board is read in early, so only so many lists are tried for the way that it is stored.
const MOST_TRIED: usize = 1500;

/// A program that never ends may leave the right game again and again, and each time takes a
/// search of the record to explain. The first wrong step is among the early ones.
const MOST_DEPARTURES: usize = 500;

/// Changes that one move or swap may take.
const LONGEST_MOVE: usize = 4;

/// What a variable held from some moment on.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub arrangement: Arrangement,
    pub moment: Moment,
}

/// Where a variable left the right game.
pub(super) struct Departure {
    pub last_right: Sighting,
    /// What that can be. Several branches may start with the same moves.
    pub positions: Vec<PositionId>,
    /// When it first changed after that.
    pub left: Moment,
    pub wrong: Sighting,
    /// Its name has been seen to make right moves, so it is the board that the program plays on.
    pub is_proven: bool,
}

pub(super) struct Followed {
    /// The earliest first.
    pub departures: Vec<Departure>,
    /// By position, when it was first seen.
    pub seen: Vec<Option<Moment>>,
}

impl Followed {
    pub fn has_seen(&self, position: PositionId, before: Moment) -> bool {
        self.seen[position].is_some_and(|moment| moment < before)
    }

    pub fn has_tried(&self, game: &Game, bite: BiteId, before: Moment) -> bool {
        game.bites[bite].positions.clone().any(|position| self.has_seen(position, before))
    }
}

struct Variable {
    last_right: Sighting,
    positions: Vec<PositionId>,
    detour: Vec<Sighting>,
    /// Its last change took back one move. That is wrong too, if the program plays on from there.
    step_back: Option<Departure>,
    /// Its last change was a right move.
    went_on: bool,
}

/// Follows the program's grid, or its table of fish if that shows more. `None` if it has neither.
pub(super) fn follow(record: &Record, board: &Board, game: &Game) -> Option<Followed> {
    let lists = || record.changes.iter().enumerate().filter(|(_, change)| change.text.len() >= 32);
    let mut storages: Vec<Storage> = Vec::new();
    for (_, change) in lists().take(MOST_TRIED) {
        let mut found = Storage::recognise(&Value::parse(change.text), board);
        found.retain(|storage| !storages.contains(storage));
        storages.extend(found.into_iter().take(12_usize.saturating_sub(storages.len())));
    }
    let mut sightings: Vec<Vec<Sighting>> = vec![Vec::new(); storages.len()];
    for (moment, change) in lists().filter(|_| !storages.is_empty()) {
        let value = Value::parse(change.text);
        for (storage, sightings) in storages.iter().zip(&mut sightings) {
            sightings
                .extend(storage.read(&value).map(|arrangement| Sighting { arrangement, moment }));
        }
    }
    let followed = storages.iter().zip(&sightings).map(|(storage, sightings)| {
        let is_table = matches!(storage, Storage::Table { .. });
        (is_table, Follower { record, game, is_table }.follow(sightings))
    });
    let worth = |(is_table, followed): &(bool, Followed)| {
        let seen = followed.seen.iter().flatten().count();
        (seen > 1 && !is_table, seen, !is_table, !followed.departures.is_empty())
    };
    followed.max_by_key(worth).map(|(_, followed)| followed)
}

struct Follower<'a> {
    record: &'a Record<'a>,
    game: &'a Game,
    is_table: bool,
}

impl Follower<'_> {
    fn follow(&self, sightings: &[Sighting]) -> Followed {
        let mut seen = vec![None; self.game.positions.len()];
        let mut variables: HashMap<(Option<usize>, &str), Variable> = HashMap::new();
        let mut matches: HashMap<Arrangement, Vec<PositionId>> = HashMap::new();
        let (mut proven, mut departures) = (HashSet::new(), Vec::new());
        for &sighting in sightings {
            let change = &self.record.changes[sighting.moment];
            let (key, arrangement) = ((change.owner, change.name), sighting.arrangement);
            let positions =
                matches.entry(arrangement).or_insert_with(|| self.game.matching(&arrangement));
            if positions.is_empty() {
                let variable = variables.get_mut(&key);
                let is_new = |variable: &&mut Variable| {
                    variable.detour.last().is_none_or(|last| last.arrangement != arrangement)
                };
                variable
                    .filter(is_new)
                    .into_iter()
                    .for_each(|variable| variable.detour.push(sighting));
                continue;
            }
            positions
                .iter()
                .for_each(|&position| _ = seen[position].get_or_insert(sighting.moment));
            let mut now = Variable {
                last_right: sighting,
                positions: positions.clone(),
                detour: Vec::new(),
                step_back: None,
                went_on: false,
            };
            let Some(before) = variables.remove(&key) else {
                variables.insert(key, now);
                continue;
            };
            if before.last_right.arrangement == arrangement && before.detour.is_empty() {
                variables.insert(key, before);
                continue;
            }
            let is_one_back = |&from: &PositionId| {
                from > self.game.bite_at(from).positions.start && positions.contains(&(from - 1))
            };
            let goes_on = |&from: &PositionId| {
                positions
                    .iter()
                    .any(|to| (from + 1..self.game.bite_at(from).positions.end).contains(to))
            };
            if before.positions.iter().any(goes_on) {
                proven.insert(change.name);
                now.went_on = true;
            } else {
                let is_first_back = before.went_on && before.positions.iter().any(is_one_back);
                now.step_back = is_first_back.then(|| Departure {
                    last_right: before.last_right,
                    positions: before.positions.clone(),
                    left: sighting.moment,
                    wrong: sighting,
                    is_proven: false,
                });
                if departures.len() < MOST_DEPARTURES {
                    departures.extend(self.departure(before, Some(sighting)));
                }
            }
            variables.insert(key, now);
        }
        departures
            .extend(variables.into_values().filter_map(|variable| self.departure(variable, None)));
        departures.sort_by_key(|departure| (departure.wrong.moment, departure.left));
        departures.truncate(MOST_DEPARTURES);
        for departure in &mut departures {
            departure.is_proven = proven.contains(self.record.changes[departure.left].name);
        }
        Followed { departures, seen }
    }

    /// The first state of a detour that the program goes on to use. `reached` ends the detour.
    fn departure(
        &self,
        Variable { last_right, positions, detour, step_back, .. }: Variable,
        reached: Option<Sighting>,
    ) -> Option<Departure> {
        let living = self.game.positions[positions[0]].arrangement;
        let fish = || Fish::all().filter(|fish| living.0[fish.index()] != 0);
        let count = |sighting: &Sighting, cells: fn(u32) -> bool| {
            fish().filter(|fish| cells(sighting.arrangement.0[fish.index()].count_ones())).count()
        };
        // A table can also have two fish in one cell, halfway through a swap.
        let doubled = |at: &Sighting| {
            let cells = || fish().map(|fish| at.arrangement.0[fish.index()]);
            let shared = cells().map(u16::count_ones).sum::<u32>()
                - cells().fold(0, |all, own| all | own).count_ones();
            count(at, |cells| cells > 1) + shared as usize
        };
        let missing = |at: &Sighting| count(at, |cells| cells == 0);
        let ends = [last_right.arrangement, reached.map(|end| end.arrangement).unwrap_or_default()];
        let is_blend = |sighting: &Sighting| {
            fish().all(|fish| {
                sighting.arrangement.cells(fish).all(|cell| self.lies_between(&ends, fish, cell))
            })
        };
        let lasts = detour.iter().filter(|sighting| !is_blend(sighting)).count() > 2 * LONGEST_MOVE;
        let is_swum = positions.iter().any(|&at| at == self.game.bite_at(at).swum());
        let plays_on = lasts
            || (detour.iter().any(|later| !is_blend(later))
                && detour.iter().all(|later| missing(later) > 0));
        // A bite leaves a blend too, but then the search goes deeper, or plays on from there.
        let is_bite = |at: usize| {
            let (from, until) = (
                detour[at].moment,
                detour.get(at + 1).or(reached.as_ref()).map(|next| next.moment),
            );
            let mut calls = self.record.calls.iter().filter(|call| call.is_recursive);
            let goes_deeper =
                |until: Moment| calls.any(|call| (from + 1..=until).contains(&call.entered));
            at == 0
                && missing(&detour[at]) == 1
                && ((is_swum && plays_on) || until.is_some_and(goes_deeper))
        };
        // A list of the fish in the input's order looks like a grid, until it is sorted.
        let is_sorted = |sighting: &Sighting| {
            fish()
                .map(|fish| sighting.arrangement.0[fish.index()])
                .is_sorted_by(|a, b| 0 < *a && a < b)
        };
        if detour.iter().any(is_sorted) && fish().count() > 8 {
            return None;
        }
        let is_whole = |at: &usize| doubled(&detour[*at]) == 0 && missing(&detour[*at]) <= 2;
        let first =
            (0..detour.len()).filter(is_whole).find(|&at| !is_blend(&detour[at]) || is_bite(at));
        let wrong = match first {
            // A move that first clears its cell has fewer fish missing once it is finished.
            Some(0) if is_bite(0) => 0,
            Some(first) => (first..detour.len().min(first + LONGEST_MOVE))
                .filter(is_whole)
                .min_by_key(|&at| missing(&detour[at]))?,
            None => {
                let is_near = |at: &usize| doubled(&detour[*at]) == 1 && missing(&detour[*at]) <= 1;
                (0..2).rev().filter(|_| lasts).find(is_near)?
            }
        };
        let was_cut_off = reached.is_none()
            && !self.record.is_whole
            && detour.len() - wrong <= LONGEST_MOVE
            && missing(&detour[wrong]) > 0;
        let departure = Departure {
            last_right,
            positions,
            left: detour[0].moment,
            wrong: detour[wrong],
            is_proven: false,
        };
        (!was_cut_off).then_some(step_back.unwrap_or(departure))
    }

    /// A table has a fish's row and column apart, and a copy may have reached only one of them.
    fn lies_between(&self, ends: &[Arrangement; 2], fish: Fish, cell: Cell) -> bool {
        let any =
            |same: &dyn Fn(Cell) -> bool| ends.iter().flat_map(|end| end.cells(fish)).any(same);
        if self.is_table {
            any(&|end| end.row() == cell.row()) && any(&|end| end.column() == cell.column())
        } else {
            any(&|end| end == cell)
        }
    }
}
