//! Says in the game's words how a board left the right game.

use super::follow::{Departure, Followed};
use super::game::{BiteId, Game, PositionId};
use super::record::{Moment, Record};
use super::storage::Arrangement;
use super::{Slip, list};
use crate::board::{Cell, Direction, Fish};
use crate::mistakes::Step;

pub(super) struct Witness<'a> {
    pub record: &'a Record<'a>,
    pub game: &'a Game,
    pub followed: &'a Followed,
}

/// How an arrangement differs from a right position, among the fish that live there.
struct Difference {
    lost: Vec<Fish>,
    /// Each with the cell that it left, and a cell that it has come to.
    moved: Vec<(Fish, Cell, Cell)>,
}

impl Difference {
    fn between(right: &Arrangement, seen: &Arrangement) -> Self {
        let (mut lost, mut moved) = (Vec::new(), Vec::new());
        for (fish, from) in Fish::all().filter_map(|fish| Some((fish, right.cells(fish).next()?))) {
            lost.extend(seen.cells(fish).next().is_none().then_some(fish));
            moved.extend(seen.cells(fish).find(|&to| to != from).map(|to| (fish, from, to)));
        }
        Self { lost, moved }
    }

    fn is_one_move(&self) -> bool {
        match self.moved[..] {
            [_] => self.lost.is_empty(),
            [(_, a, b), (_, c, d)] => self.lost.is_empty() && (a, b) == (d, c),
            _ => false,
        }
    }
}

fn direction(from: Cell, to: Cell) -> Option<Direction> {
    (0..8).map(Direction::from_index).find(|&way| from.neighbour(way) == Some(to))
}

/// Where a fish that faces `way` swims.
fn first_free(from: Cell, way: Direction, shark: Cell) -> Option<Cell> {
    (0..8).filter_map(|turns| from.neighbour(way.turned(turns))).find(|&cell| cell != shark)
}

impl Witness<'_> {
    pub fn wrong_move(&self) -> Option<Slip> {
        self.followed.departures.iter().find_map(|departure| self.explain(departure))
    }

    fn explain(&self, departure: &Departure) -> Option<Slip> {
        let position = self.position(departure);
        let (bite, seen) = (self.game.bite_at(position), departure.wrong.arrangement);
        let difference = Difference::between(&self.game.positions[position].arrangement, &seen);
        let is_swum = position == bite.swum();
        if !is_swum
            && difference.is_one_move()
            && let Some(step) = self.stray_fish(position, departure, &difference)
        {
            return Some(step);
        }
        if !departure.is_proven {
            return None;
        }
        let id = self.game.positions[position].bite;
        let is_over = self.untried(id, departure.left).is_empty()
            && (is_swum
                || self.followed.has_seen(bite.swum(), departure.last_right.moment)
                || self.faces_wall(position));
        let is_small = difference.moved.len() <= 2 && difference.lost.len() <= 1;
        match (is_over, &difference.lost[..]) {
            (true, _) if is_small => self.goes_on(position, departure, &difference),
            (false, &[prey]) if is_small && (is_swum || position == bite.positions.start) => {
                Some(self.wrong_bite(position, departure, prey))
            }
            _ => self.unreachable(position, departure),
        }
    }

    /// The position that the variable was in. Where eaten fish stay on the grid a bite does not
    /// show, so the branch is told by the score that some variable took last.
    fn position(&self, departure: &Departure) -> PositionId {
        let mut positions = departure.positions.clone();
        let Difference { lost, moved } = Difference::between(
            &self.game.positions[positions[0]].arrangement,
            &departure.wrong.arrangement,
        );
        let swum = positions.iter().copied().find(|&at| at == self.game.bite_at(at).swum());
        // Two fish that swap and swap back leave the same board twice in a round.
        let is_movers_turn = |&at: &PositionId| {
            at != self.game.bite_at(at).swum()
                && matches!(self.game.positions[at + 1].frame.step, Step::Swim { fish, .. } if moved.iter().any(|moved| moved.0 == fish))
        };
        if lost.is_empty() && positions.iter().any(is_movers_turn) {
            positions.retain(is_movers_turn);
        } else if let Some(swum) = swum {
            let keeps_eaten = departure
                .last_right
                .arrangement
                .cells(self.game.bites[0].route[0])
                .next()
                .is_some();
            let untried = self.untried(self.game.positions[swum].bite, departure.left).into_iter();
            positions = untried
                .filter(|_| keeps_eaten && lost.is_empty())
                .map(|bite| self.game.bites[bite].positions.start)
                .collect();
            positions.extend(positions.is_empty().then_some(swum));
        }
        let numbers =
            self.record.changes[..departure.left].iter().rev().filter_map(|change| change.number());
        let mut scored = numbers.filter_map(|number| {
            positions
                .iter()
                .find(|&&position| i64::from(self.game.bite_at(position).score) == number)
        });
        *scored.next().unwrap_or(&positions[0])
    }

    fn untried(&self, bite: BiteId, before: Moment) -> Vec<BiteId> {
        let next = self.game.bites[bite].next.iter().copied();
        next.filter(|&next| !self.followed.has_tried(self.game, next, before)).collect()
    }

    fn faces_wall(&self, position: PositionId) -> bool {
        let frame = &self.game.positions[position].frame;
        frame.shark.neighbour(frame.heading).is_none()
            && position == self.game.bite_at(position).positions.start
    }

    fn slip(&self, right: PositionId, seen: Arrangement, moment: Moment, text: String) -> Slip {
        Slip {
            right,
            is_move: false,
            seen: Some(seen),
            line: self.record.changes[moment].line,
            text,
        }
    }

    /// The next fish goes to the wrong cell, or another moves in its turn.
    fn stray_fish(
        &self,
        position: PositionId,
        departure: &Departure,
        difference: &Difference,
    ) -> Option<Slip> {
        let before = &self.game.positions[position].frame;
        let Step::Swim { fish, from, to, direction: right_way, .. } =
            self.game.positions[position + 1].frame.step
        else {
            return None;
        };
        let facing = before.fish[from.index()]?.1;
        let turns = match (8 + right_way.index() - facing.index()) % 8 {
            0 => String::new(),
            1 => "turn once and ".to_owned(),
            2 => "turn twice and ".to_owned(),
            turns => format!("turn {turns} times and "),
        };
        let empty = if before.fish[to.index()].is_none() {
            format!(" into the empty cell at {to}")
        } else {
            String::new()
        };
        let should =
            format!("fish {fish} at {from} should {turns}swim {}{empty}", right_way.arrow());
        // Before any right move has been seen, only a fish that moves by the rules shows that this
        // variable is the board.
        let is_lawful = |&(_, start, end): &(Fish, Cell, Cell)| {
            before.fish[start.index()]
                .is_some_and(|(_, way)| first_free(start, way, before.shark) == Some(end))
        };
        let is_sure = departure.is_proven || difference.moved.iter().any(is_lawful);
        let does = match difference.moved[..] {
            [(mover, _, end), ..] | [_, (mover, _, end)] if mover == fish && end != to => {
                match direction(from, end) {
                    Some(way) if end == before.shark => {
                        format!("it swims {} into the shark's cell.", way.arrow())
                    }
                    Some(way) => format!(
                        "it swims {}.{}",
                        way.arrow(),
                        self.other_direction(position, fish, facing, end, departure.left)
                    ),
                    None if departure.is_proven => {
                        format!("it goes to {end}, which is not beside it.")
                    }
                    None => return None,
                }
            }
            [(mover, start, end)] if mover != fish && is_sure => {
                format!("instead fish {mover} goes from {start} to {end}.")
            }
            [(one, ..), (other, ..)] if is_sure && one != fish && other != fish => {
                format!("instead fish {one} and {other} change places.")
            }
            _ => return None,
        };
        let slip = self.slip(
            position + 1,
            departure.wrong.arrangement,
            departure.wrong.moment,
            format!("{should}; {does}"),
        );
        Some(Slip { is_move: true, ..slip })
    }

    /// Notes that a fish swam as it would with a direction that it had at some other time.
    fn other_direction(
        &self,
        position: PositionId,
        fish: Fish,
        facing: Direction,
        end: Cell,
        before: Moment,
    ) -> String {
        let here = &self.game.positions[position];
        let from = here.arrangement.cells(fish).next().unwrap_or(end);
        let leads_there =
            |way: Direction| way != facing && first_free(from, way, here.frame.shark) == Some(end);
        let others = self
            .game
            .positions
            .iter()
            .enumerate()
            .filter(|&(other, _)| self.followed.has_seen(other, before));
        let mut ways = others.rev().filter_map(|(other, seen)| {
            let (_, way) =
                seen.frame.fish.into_iter().flatten().find(|&(other, _)| other == fish)?;
            let is_earlier =
                other < position && self.game.lineage(here.bite).any(|bite| bite == seen.bite);
            leads_there(way).then_some((way, is_earlier))
        });
        ways.next().map_or(String::new(), |(way, is_earlier)| {
            let when = if is_earlier { "before it turned" } else { "in a branch tried earlier" };
            format!(" That is where it would go if it faced {}, as it did {when}.", way.arrow())
        })
    }

    fn wrong_bite(&self, position: PositionId, departure: &Departure, prey: Fish) -> Slip {
        let (bite, frame) = (self.game.bite_at(position), &self.game.positions[position].frame);
        let choices =
            list(bite.next.iter().filter_map(|&next| self.game.bites[next].route.last()), " or ");
        let should = match position == bite.swum() {
            true if choices.is_empty() => "the hunt should end".to_owned(),
            true => format!(
                "the shark at {}, facing {}, can eat only {choices}",
                frame.shark,
                frame.heading.arrow()
            ),
            false => "the fish should move before the shark eats again".to_owned(),
        };
        let text = format!("{should}; instead fish {prey} is taken off the board.");
        self.slip(position, departure.wrong.arrangement, departure.left, text)
    }

    /// A branch is over, and the program plays on without putting the board back.
    fn goes_on(
        &self,
        position: PositionId,
        departure: &Departure,
        difference: &Difference,
    ) -> Option<Slip> {
        let (here, bite) = (&self.game.positions[position], self.game.bite_at(position));
        let fork = self
            .game
            .lineage(here.bite)
            .find(|&earlier| !self.untried(earlier, departure.left).is_empty());
        // A search that has come back to the fork bites in line with it, and in no cell twice.
        let shark_after =
            |bite: BiteId| self.game.positions[self.game.bites[bite].swum()].frame.shark;
        let is_bitten = |cell: Cell| {
            self.game
                .lineage(here.bite)
                .any(|bite| self.game.bites[bite].parent == fork && shark_after(bite) == cell)
        };
        let fork = fork.map(|fork| self.game.bites[fork].swum());
        let is_in_line = |prey: Fish| {
            let frame = fork.map(|fork| &self.game.positions[fork].frame);
            frame.is_some_and(|frame| {
                let mut cells = frame.shark.line(frame.heading).filter(|&cell| !is_bitten(cell));
                cells.any(|cell| here.arrangement.cells(prey).eq([cell]))
            })
        };
        let text = match (fork, &difference.lost[..]) {
            (_, &[prey]) if !is_in_line(prey) && position == bite.swum() => {
                return Some(self.wrong_bite(position, departure, prey));
            }
            (Some(_), _) => format!(
                "the branch {} is over, and the board should be as it was before it; the program goes on \
                 with a board that the branch has changed.",
                list(&bite.route, ", ")
            ),
            (None, _) if bite.next.is_empty() && position == bite.swum() => {
                "the shark has no prey, so the hunt should end; the fish move again.".to_owned()
            }
            (None, _) => return self.unreachable(position, departure),
        };
        let seen = if fork.is_some() { departure.last_right } else { departure.wrong };
        Some(self.slip(fork.unwrap_or(position), seen.arrangement, departure.left, text))
    }

    /// All that can be said is that the board is wrong. It is set beside the right one most like it.
    fn unreachable(&self, position: PositionId, departure: &Departure) -> Option<Slip> {
        let seen = departure.wrong.arrangement;
        let wrong_fish = |right: PositionId| -> Vec<Fish> {
            let right = self.game.positions[right].arrangement;
            Fish::all()
                .filter(|fish| ![0, seen.0[fish.index()]].contains(&right.0[fish.index()]))
                .collect()
        };
        let bite = self.game.bite_at(position);
        let is_printed = self.record.changes[departure.left].line.is_none();
        let candidates: Vec<PositionId> = match is_printed {
            true => self
                .game
                .bites
                .iter()
                .flat_map(|bite| [bite.positions.start, bite.swum()])
                .collect(),
            false => (position + 1..bite.positions.end)
                .chain(
                    self.game
                        .lineage(self.game.positions[position].bite)
                        .map(|bite| self.game.bites[bite].swum()),
                )
                .collect(),
        };
        let distance = |&right: &PositionId| {
            let right_fish = self.game.positions[right].arrangement.0.iter().zip(seen.0);
            right_fish.filter(|&(&right, seen)| right != seen).count()
        };
        let nearest = candidates.into_iter().min_by_key(distance)?;
        let fish = *wrong_fish(nearest).first()?;
        let place = self.game.positions[nearest].arrangement.cells(fish).next()?;
        let actual = match seen.cells(fish).collect::<Vec<Cell>>()[..] {
            [] => "is missing".to_owned(),
            [cell] => format!("is at {cell}"),
            _ => "stands twice".to_owned(),
        };
        let text = format!(
            "it {} a board that the right game never reaches. In the nearest right one fish {fish} is at {place}; here it {actual}.",
            if is_printed { "prints" } else { "makes" }
        );
        Some(self.slip(nearest, seen, departure.wrong.moment, text))
    }
}
