//! For a program whose every board was right: the branch that it missed, or the score that it lost.
//!
//! A branch can be tried without showing on a board. So each claim here also needs the program's
//! numbers, and the answer that it printed, to bear it out.

use std::collections::HashMap;

use super::game::{Bite, BiteId};
use super::moves::Witness;
use super::record::{Change, Moment, Value};
use super::{Slip, list};

/// No fish and no counter of cells goes higher, so a greater number is a score by more than chance.
const GREATEST_FISH: i64 = 16;

impl Witness<'_> {
    /// `printed` is absent if the program gave no number.
    pub fn wrong_result(&self, printed: Option<i64>) -> Option<Slip> {
        let best = self.game.best();
        let has_moved = self.followed.seen.iter().flatten().count() > 1;
        if !self.record.is_whole || !self.followed.departures.is_empty() {
            return None;
        }
        let missed = self.game.lineage(best).filter(|&bite| !self.was_tried(bite)).last();
        let is_a_score = |number: i64| {
            number == 0 || self.game.bites.iter().any(|bite| i64::from(bite.score) == number)
        };
        match (missed, printed) {
            (Some(missed), Some(printed)) if has_moved && printed == self.best_tried() => {
                self.never_tried(missed)
            }
            (None, Some(printed)) if !is_a_score(printed) => self.wrong_score(printed, &is_a_score),
            (None, _) => self.never_recorded(best, printed),
            _ => None,
        }
    }

    fn score(&self, bite: BiteId) -> i64 {
        self.game.bites[bite].score.into()
    }

    fn first_seen(&self, bite: BiteId) -> Option<Moment> {
        self.game.bites[bite]
            .positions
            .clone()
            .filter_map(|position| self.followed.seen[position])
            .min()
    }

    /// The variables that take the value `number` from some moment on.
    fn holding(&self, number: i64, from: Moment) -> impl Iterator<Item = (Moment, &Change<'_>)> {
        let changes = self.record.changes.iter().enumerate().skip(from);
        changes.filter(move |(_, change)| change.number() == Some(number))
    }

    /// A half-made copy can look like a bite. So where the program keeps a running score, a bite
    /// after which no fish was seen to move counts only if some variable took its score.
    fn was_tried(&self, bite: BiteId) -> bool {
        let Bite { parent, positions, .. } = &self.game.bites[bite];
        let is_held = |bite: BiteId| self.holding(self.score(bite), 0).next().is_some();
        let keeps_score = parent.is_some_and(|parent| self.game.lineage(parent).all(is_held));
        if keeps_score && self.score(bite) > GREATEST_FISH {
            let has_swum =
                positions.clone().skip(1).any(|position| self.followed.seen[position].is_some());
            let is_shown = self.first_seen(bite).is_some();
            has_swum
                || is_held(bite)
                || (is_shown && parent.is_some_and(|parent| self.score(parent) <= GREATEST_FISH))
        } else {
            self.first_seen(bite).is_some()
        }
    }

    fn best_tried(&self) -> i64 {
        (0..self.game.bites.len())
            .filter(|&bite| self.was_tried(bite))
            .map(|bite| self.score(bite))
            .max()
            .unwrap_or(0)
    }

    /// The line at which the search first turns back after `moment`.
    fn turning_line(&self, moment: Moment) -> Option<u32> {
        let calls = self
            .record
            .calls
            .iter()
            .filter(|call| call.is_recursive && call.returned > Some(moment));
        // Of calls that return together, the innermost does so first.
        calls.rev().min_by_key(|call| call.returned)?.last_line.or(self.record.changes[moment].line)
    }

    fn never_tried(&self, missed: BiteId) -> Option<Slip> {
        let bite = &self.game.bites[missed];
        let fork = &self.game.bites[bite.parent?];
        let frame = &self.game.positions[fork.swum()].frame;
        let cell = self.game.positions[bite.positions.start].frame.shark;
        let passed: Vec<bool> = frame
            .shark
            .line(frame.heading)
            .take_while(|&ahead| ahead != cell)
            .map(|ahead| frame.fish[ahead.index()].is_none())
            .collect();
        let distance = ["one cell", "two cells", "three cells"][passed.len()];
        let gap = if passed.contains(&true) { ", past an empty cell" } else { "" };
        let (since, fact) = match self.followed.seen[fork.swum()] {
            Some(moment) => (moment, "no board of the program's ever shows that bite"),
            None => (
                self.first_seen(bite.parent?)?,
                "the program leaves this branch before the fish have all moved",
            ),
        };
        let prey = bite.route.last()?;
        let text = format!(
            "the shark should also try fish {prey}, {distance} {}{gap}; {fact}.",
            frame.heading.arrow()
        );
        let line = self.turning_line(since).or(self.record.changes[since].line);
        Some(Slip { is_move: false, right: fork.swum(), seen: None, line, text })
    }

    fn never_recorded(&self, best: BiteId, printed: Option<i64>) -> Option<Slip> {
        let bite = &self.game.bites[best];
        let since = bite.parent.and_then(|parent| self.first_seen(parent)).unwrap_or(0);
        if self.is_kept(self.score(best), since) {
            return None;
        }
        let is_searchs =
            |change: &Change| change.owner.is_none_or(|call| self.record.calls[call].is_recursive);
        let is_telling =
            |change: &Change| self.score(best) > GREATEST_FISH || self.changes_seldom(change);
        let (_, change) = self
            .holding(self.score(best), since)
            .filter(|(_, change)| is_searchs(change) && is_telling(change))
            .last()?;
        let last = self.game.bites[best]
            .positions
            .clone()
            .filter_map(|position| self.followed.seen[position])
            .max();
        let line = self
            .turning_line(last.unwrap_or(0).max(self.holding(self.score(best), since).next()?.0))?;
        let outcome = match printed {
            Some(printed) => format!("the program prints {printed}"),
            // A crash inside the search would be the whole story.
            None if self.search_has_ended() && change.owner.is_some() => {
                "the program never prints it".to_owned()
            }
            None => return None,
        };
        let text = format!(
            "the hunt {} ends with {}, and `{}` holds that; the search turns back at this line, and {outcome}.",
            list(&bite.route, ", "),
            bite.score,
            change.name
        );
        Some(Slip { is_move: false, right: bite.swum(), seen: None, line: Some(line), text })
    }

    /// Whether some variable outside the search is left with `score`, alone or in a list.
    fn is_kept(&self, score: i64, since: Moment) -> bool {
        let is_outside = |change: &&Change| {
            change.owner.is_none_or(|call| !self.record.calls[call].is_recursive)
        };
        let changes = self.record.changes[since..].iter().filter(is_outside);
        let last: HashMap<(Option<usize>, &str), &Change> =
            changes.map(|change| ((change.owner, change.name), change)).collect();
        let holds = |change: &&Change| {
            let numbers = Value::parse(change.text).numbers;
            let is_telling = score > GREATEST_FISH
                || (numbers.len() < 15 && self.changes_seldom(change) && change.owner.is_none());
            is_telling && numbers.values().any(|&number| i64::from(number) == score)
        };
        last.values().any(holds)
    }

    /// Whether the program went on with other lines after its last recursive call had returned.
    fn search_has_ended(&self) -> bool {
        let searches = || self.record.calls.iter().filter(|call| call.is_recursive);
        let all_tried = (0..self.game.bites.len()).all(|bite| self.was_tried(bite));
        all_tried
            && searches().all(|call| call.returned.is_some())
            && self.record.lines_after_search > 1
    }

    /// A counter passes through every small number, and a score does not.
    fn changes_seldom(&self, change: &Change) -> bool {
        let mut of_it = self.record.changes.iter().filter(|other| other.name == change.name);
        of_it.nth(2 * self.game.bites.len() + 2).is_none()
    }

    fn wrong_score(&self, printed: i64, is_a_score: &dyn Fn(i64) -> bool) -> Option<Slip> {
        let since = self.first_seen(0)?;
        let is_telling = |(_, change): &(Moment, &Change)| {
            printed > GREATEST_FISH || self.changes_seldom(change)
        };
        let (moment, first) = self.holding(printed, since).find(is_telling)?;
        // The same variable may have gone wrong earlier, unless it counts up from the hunt's end.
        let is_tail = |number: i64| {
            (0..self.game.bites.len()).any(|end| {
                self.game.lineage(end).any(|bite| self.score(end) - self.score(bite) == number)
            })
        };
        let is_wrong = |change: &Change| {
            change.name == first.name
                && change
                    .number()
                    .is_some_and(|number| number > 0 && !is_a_score(number) && !is_tail(number))
        };
        let moment = (since..moment)
            .find(|&earlier| is_wrong(&self.record.changes[earlier]))
            .unwrap_or(moment);
        let change = &self.record.changes[moment];
        let latest = (0..self.game.bites.len())
            .filter(|&bite| self.first_seen(bite) <= Some(moment))
            .max_by_key(|&bite| self.first_seen(bite))?;
        let bite = &self.game.bites[latest];
        let text = format!(
            "`{}` becomes {}, which no hunt on this board scores; the hunt {} scores {}.",
            change.name,
            change.number()?,
            list(&bite.route, ", "),
            bite.score
        );
        Some(Slip {
            is_move: false,
            right: bite.positions.start,
            seen: None,
            line: change.line,
            text,
        })
    }
}
