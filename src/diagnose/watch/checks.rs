//! The four checks. Each judges one part against the program's own previous state, so that one bug
//! does not hide the others.
//!
//! | Part | It is right when |
//! |---|---|
//! | Restore | A round starts with the board that its parent ended with, less one fish |
//! | Move | The right rule takes the round's own first board to its last |
//! | Bite | The fish that it goes on to eat are those in reach on that last board |
//! | Score | The other three hold, and it prints the best total |

use std::collections::BTreeSet;
use std::ops::Range;

use super::holder::View;
use super::lines::{self, Scene};
use super::moves::{self, WrongMove};
use super::rounds::{Round, Site, TracedRun};
use super::search::{RoundId, RoundTree};
use super::tally::{BoardChecks, Evidence, Failure};
use super::trace::Moment;
use crate::board::{Cell, Fish};
use crate::diagnose::finding::{Part, Seen, Symptom, WrongStep};
use crate::diagnose::game::{Position, extended, right_rounds, total};

/// What is known of a round once it has been checked.
#[derive(Clone, Default)]
struct Played {
    /// Empty if its prey is not known.
    route: Vec<Fish>,
    /// The board that it ends with, right or wrong, if a game can go on from there.
    end: Option<Position>,
}

struct Checker<'r> {
    run: &'r TracedRun<'r>,
    rounds: &'r [Round<'r>],
    search: RoundTree<'r>,
    played: Vec<Played>,
    checked: BoardChecks,
}

/// `printed` is the last number in its output.
pub(super) fn check(run: &TracedRun, sites: &BTreeSet<Site>, printed: Option<i64>) -> BoardChecks {
    let rounds = &run.rounds(sites);
    let search = RoundTree::of(run, rounds);
    let mut it =
        Checker { run, rounds, search, played: Vec::new(), checked: BoardChecks::default() };
    for id in 0..rounds.len() {
        let played = it.check_round(id).unwrap_or_default();
        it.played.push(played);
    }
    let followed = (0..rounds.len()).filter_map(|id| it.check_bites(id)).count();
    let needs_no_round = Position::first(&run.board).is_hopeless() && !sites.is_empty();
    let holds = it.checked.failures.iter().all(|failure| failure.evidence == Evidence::Harmless);
    if run.has_finished && holds && followed == rounds.len() && (followed > 0 || needs_no_round) {
        it.check_score(printed);
    }
    it.checked
}

impl<'r> Checker<'r> {
    fn check_round(&mut self, id: RoundId) -> Option<Played> {
        let round = &self.rounds[id];
        let view = round.view?;
        let Some(parent) = self.search.parents[id] else {
            let start = Position::first(&self.run.board);
            let route = vec![self.run.board.at(Cell::START).0];
            let is_input = view.at(round.start()).differences(&start).is_empty();
            return is_input.then(|| self.check_moves(id, view, start, route));
        };
        let Played { route, end } = self.played[parent].clone();
        let before = end?;
        let (symptom, view, evidence) = match self.prey(id, view, &before) {
            Err(symptom) => (symptom, view, Evidence::Direct),
            Ok(prey) => {
                let (prey, start) = (prey?, before.after_eating(prey?));
                let is_in_reach = before.in_reach().contains(&prey);
                let is_right = is_in_reach && view.at(round.last()).shows(&start.after_swim());
                if let Some(spoilt) = self.spoilt_view(id, parent, &start).filter(|_| !is_right) {
                    (Symptom::BoardChanged, spoilt, Evidence::Inferred)
                } else if !is_right && view.facings.is_none() && self.search.is_later(round.start())
                {
                    // Directions that cannot be read may not have been put back.
                    return None;
                } else if is_in_reach {
                    if self.search.parents[..id].contains(&Some(parent)) && view.facings.is_some() {
                        self.checked.passes.push((Part::Restore, false));
                    }
                    return Some(self.check_moves(id, view, start, extended(&route, prey)));
                } else {
                    (Symptom::OutOfReach(prey), view, Evidence::Direct)
                }
            }
        };
        let mut moments = self.search.way_to(id);
        if symptom == Symptom::SeveralPrey {
            moments.retain(|&at| {
                Fish::all().any(|fish| self.removals(fish, at - 1..at + 1).count() > 0)
            });
        }
        let is_drawn = matches!(symptom, Symptom::BoardChanged | Symptom::SeveralPrey);
        let seen = is_drawn.then(|| view.seen(round.start(), &before));
        let scene = Scene { run: self.run, moments, earlier: self.search.way_to(parent) };
        self.fail(self.step(symptom, &route, before, seen), &scene, round.start(), evidence);
        None
    }

    fn was_eaten(&self, fish: Fish) -> bool {
        self.played.iter().any(|played| played.route.contains(&fish))
    }

    /// The fish that was eaten between the parent's end and a round's start, if that can be told.
    fn prey(&self, id: RoundId, view: View, before: &Position) -> Result<Option<Fish>, Symptom> {
        let round = &self.rounds[id];
        let (start, end) = (view.at(round.start()), view.at(round.last()));
        let in_reach = before.in_reach();
        let differing = start.differences(before);
        let just_before = self.rounds[id - 1].last()..round.start() + 1;
        let has_just_gone = |&fish: &Fish| {
            start.cells(fish).is_empty() && self.removals(fish, just_before.clone()).count() > 0
        };
        // A queue of bites that share one board has them all gone, and nothing to put back.
        let is_queued = round.path.is_empty() && differing.iter().all(|it| in_reach.contains(it));
        match differing[..] {
            [] => {}
            [prey] if in_reach.contains(&prey) || start.cells(prey).is_empty() => {
                return Ok(Some(prey));
            }
            _ if differing.iter().all(has_just_gone) && !is_queued => {
                return Err(Symptom::SeveralPrey);
            }
            _ => return Err(Symptom::BoardChanged),
        }
        // The board does not show it, so the prey is the fish without which the moves are right.
        let is_still = |&fish: &Fish| end.cells(fish) == start.cells(fish);
        let shows_eating = start.cells(self.run.board.at(Cell::START).0).is_empty();
        let others = before.living().map(|(fish, ..)| fish).filter(|_| !shows_eating);
        let all = in_reach.iter().copied().chain(others);
        if let Some(prey) =
            all.filter(is_still).find(|&it| end.shows(&before.after_eating(it).after_swim()))
        {
            return Ok(Some(prey));
        }
        // A bite that is made in a copy which the fish never swim in is a bite all the same.
        let is_bitten = |fish: Fish| {
            let mut removals = self.removals(fish, just_before.clone());
            removals.any(|(at, it)| it.at(at).has_cells_of(&before.after_eating(fish)))
        };
        if before.living().any(|(fish, ..)| is_bitten(fish)) {
            let is_untouched = view.changes_in(&just_before).is_empty();
            return if shows_eating && is_untouched { Err(Symptom::EatsInCopy) } else { Ok(None) };
        }
        let mut empty = Cell::all().filter(|&cell| before.fish_in(cell).is_none());
        if shows_eating || empty.any(|shark| end.shows(&Position { shark, ..*before }.after_swim()))
        {
            return Err(Symptom::NoPrey);
        }
        let mut still = Vec::from_iter(in_reach.into_iter().filter(is_still));
        if still.len() > 1 {
            still.retain(|&fish| !self.was_eaten(fish));
        }
        Ok(still.pop().filter(|_| still.is_empty()))
    }

    /// A view that was right when the parent ended, and is not when this round starts. Programs
    /// leave much behind that they never read, so this counts only if the round then goes wrong.
    fn spoilt_view(&self, id: RoundId, parent: RoundId, start: &Position) -> Option<View<'r>> {
        let (now, then) = (&self.rounds[id], &self.rounds[parent]);
        let (new, old) = (now.view?.at(now.start()), then.view?.at(then.last()));
        let is_back =
            |it| old.cells(it).is_empty() && !new.cells(it).without(start.shark).is_empty();
        if !new.has_cells_of(start) || Fish::all().any(is_back) {
            return now.view;
        }
        let agrees = |view: &View, at| view.at(at).differences(start).is_empty();
        let mut pairs = now.others.iter().zip(&then.others);
        pairs
            .find(|(new, old)| agrees(old, then.last()) && !agrees(new, now.start()))
            .map(|it| *it.0)
    }

    fn check_moves(
        &mut self,
        id: RoundId,
        view: View,
        start: Position,
        route: Vec<Fish>,
    ) -> Played {
        let round = &self.rounds[id];
        let end = view.at(round.last());
        if end.shows(&start.after_swim()) {
            self.checked.passes.push((Part::Move, self.search.is_later(round.start())));
            return Played { route, end: Some(start.after_swim()) };
        }
        let Some(wrong) = moves::first_wrong(self.run, round, view, start) else {
            return Played { route, end: None };
        };
        let WrongMove { symptom, right, seen, moments } = wrong;
        let moment = moments.start;
        let (symptom, evidence) = match symptom {
            Symptom::LostTurn(it) if self.was_eaten(it) => {
                (Symptom::StaysEaten(it), Evidence::Inferred)
            }
            _ => (symptom, Evidence::Direct),
        };
        let scene =
            Scene { run: self.run, moments: moments.collect(), earlier: self.search.way_to(id) };
        self.fail(self.step(symptom, &route, right, Some(seen)), &scene, moment, evidence);
        // Its variables no longer agree on which fish are where, so anything may follow.
        let is_torn = matches!(symptom, Symptom::OutOfDate(_) | Symptom::EatenMoves(_));
        Played { route, end: end.position(&start).filter(|_| !is_torn) }
    }

    /// `None` if not all that follows this round could be seen.
    fn check_bites(&mut self, id: RoundId) -> Option<()> {
        let Played { route, end } = self.played[id].clone();
        let within = self.rounds[id].last()..self.search.end_of_call(id);
        let end = end.filter(|_| self.run.goes_on_from(within.end))?;
        // Some programs move the fish anew for each bite that they try.
        let is_twin = |other: RoundId| self.played[other].route == route;
        let children =
            self.played.iter().zip(&self.search.parents).filter(|it| it.1.is_some_and(is_twin));
        let eaten: Vec<Fish> =
            children.map(|it| it.0.route.last().copied()).collect::<Option<_>>()?;
        let best = self.played.iter().map(|played| total(&played.route)).max()?;
        let mut is_right = !end.is_hopeless();
        for prey in end.in_reach().into_iter().filter(|prey| !eaten.contains(prey)) {
            let (start, longer) = (end.after_eating(prey), extended(&route, prey));
            let bite = self
                .removals(prey, within.clone())
                .find(|(at, it)| it.at(*at).has_cells_of(&start));
            if start.is_hopeless() && (bite.is_some() || self.counts(&longer, within.clone())) {
                continue;
            }
            let trace = &self.run.trace;
            let (step, moments) = match bite {
                Some((at, _)) => {
                    let rest = at..trace.calls[trace.visits[at].call].open.end;
                    let rest = self.search.outside_rounds(rest).collect();
                    (self.step(Symptom::NoSwim, &longer, start, None), rest)
                }
                None => (
                    self.step(Symptom::MissedBite(prey), &route, end, None),
                    self.search.choosing_after(id),
                ),
            };
            let matters = total(&longer) + start.most_to_gain() > best;
            let moment = moments.last().copied().unwrap_or(within.start);
            let earlier = (0..=self.rounds[id].start()).collect();
            let scene = Scene { run: self.run, moments, earlier };
            let evidence = if matters { Evidence::Direct } else { Evidence::Harmless };
            self.fail(step, &scene, moment, evidence);
            is_right = false;
        }
        self.checked
            .passes
            .extend(is_right.then_some((Part::Bite, self.search.is_later(within.start))));
        Some(())
    }

    /// Each time that some holder loses a fish.
    fn removals(
        &self,
        fish: Fish,
        within: Range<Moment>,
    ) -> impl Iterator<Item = (Moment, View<'r>)> + use<'r> {
        let views = self.run.holders.iter().map(|places| View { places, facings: None });
        let changes = views
            .flat_map(move |view| view.changes_in(&within).into_iter().map(move |at| (at, view)));
        changes.filter(move |(at, it)| {
            it.at(*at).cells(fish).is_empty() && !it.at(at - 1).cells(fish).is_empty()
        })
    }

    /// Whether a variable takes the last fish's number or the route's total, outside any round.
    fn counts(&self, route: &[Fish], within: Range<Moment>) -> bool {
        let numbers = [total(route), total(&route[route.len() - 1..])].map(|it| it.to_string());
        let moments = BTreeSet::from_iter(self.search.outside_rounds(within));
        let mut values = self.run.trace.values.values().flatten();
        values.any(|(at, text)| numbers.iter().any(|it| it == text.trim()) && moments.contains(at))
    }

    fn check_score(&mut self, printed: Option<i64>) {
        let rounds = right_rounds(&self.run.board);
        let best = rounds.iter().rev().max_by_key(|it| total(&it.route)).unwrap_or(&rounds[0]);
        if printed == Some(total(&best.route)) {
            return self.checked.passes.push((Part::Score, false));
        }
        let end = self.run.trace.visits.len();
        let last = self.played.iter().position(|played| played.route == best.route);
        let around =
            last.map(|id| [self.search.way_to(id), self.search.choosing_after(id)].concat());
        let moments = self.search.outside_rounds(0..end).collect();
        let scene = Scene { run: self.run, moments, earlier: around.unwrap_or_default() };
        let step = self.step(Symptom::WrongTotal(printed), &best.route, best.end, None);
        self.fail(step, &scene, end, Evidence::Direct);
    }

    fn step(
        &self,
        symptom: Symptom,
        route: &[Fish],
        right: Position,
        seen: Option<Seen>,
    ) -> WrongStep {
        let (board, route) = (self.run.board, route.to_vec());
        WrongStep { board, symptom, route, right, seen, lines: Vec::new() }
    }

    /// Only the first failure of each sort is kept.
    fn fail(&mut self, step: WrongStep, scene: &Scene, moment: Moment, evidence: Evidence) {
        let mut failure =
            Failure { step, moment, is_later: self.search.is_later(moment), evidence };
        let sort = |it: &Failure| (it.part(), it.is_later, it.evidence);
        if self.checked.failures.iter().all(|other| sort(other) != sort(&failure)) {
            failure.step.lines = lines::choose(&failure.step, scene);
            self.checked.failures.push(failure);
        }
    }
}
