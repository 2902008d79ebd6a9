//! A board's hunt under the right rules, perhaps beside a wrong rule's, and where the two part.
//!
//! Both sides follow the best hunt of the side that scores more, because a difference on any other
//! hunt would not explain the answer. Once they have parted, each does its own best.

use super::{Branch, Frame, Mistake, Rules, Search, Step};
use crate::board::{Board, Cell, Fish};

pub(crate) struct Explanation {
    pub board: Board,
    pub right: Side,
    pub wrong: Option<Side>,
    pub mistakes: Vec<&'static Mistake>,
    /// The index of the first frame in which the two sides differ.
    pub parting: Option<usize>,
    /// The first bites, if somebody chose them.
    pub chosen: Vec<Fish>,
}

/// A search, and the one hunt of it that is shown.
pub(crate) struct Side {
    pub search: Search,
    pub frames: Vec<Frame>,
}

impl Explanation {
    pub fn of_best_hunt(board: Board) -> Self {
        Self::new(board, None, Vec::new(), &[])
    }

    /// Shows a mistake in the first of its forms that changes this board's answer.
    pub fn of_mistake(board: Board, mistake: &'static Mistake) -> Self {
        let shows = |rules: &Rules| rules.are_wrong_on(&board);
        let rules = Rules::with(mistake).find(shows).or(Rules::with(mistake).next());
        Self::of_rules(board, &rules.unwrap_or(Rules::RIGHT), vec![mistake])
    }

    pub fn of_rules(board: Board, rules: &Rules, mistakes: Vec<&'static Mistake>) -> Self {
        Self::new(board, Some(Search::record(&board, rules)), mistakes, &[])
    }

    /// Shows the hunt that starts with these bites, if either rule allows them. If not, says why.
    pub fn follow(&mut self, route: &[Fish]) -> Result<(), String> {
        if self.sides().any(|side| eating(&side.search, route).len() == route.len()) {
            let wrong = self.wrong.take().map(|wrong| wrong.search);
            *self = Self::new(self.board, wrong, self.mistakes.clone(), route);
            return Ok(());
        }
        let bites = eating(&self.right.search, route);
        let eaten = Vec::from_iter(bites.iter().map(|bite| bite.prey.to_string())).join(", ");
        let reason = match bites.last() {
            None => format!("every hunt on this board starts with {}", self.right.search.root.prey),
            Some(last) if last.next.is_empty() => format!("the hunt ends after {eaten}"),
            Some(last) => {
                let in_reach = Vec::from_iter(last.next.iter().map(|next| next.prey.to_string()));
                format!("after {eaten} it can reach only {}", in_reach.join(" or "))
            }
        };
        Err(format!("the shark cannot eat {}: {reason}", route[bites.len()]))
    }

    /// The right side, then the wrong one.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        [&self.right].into_iter().chain(&self.wrong)
    }

    /// The cells whose contents differ in the frame where the two part.
    pub fn differing_cells(&self) -> Vec<Cell> {
        let (Some(wrong), Some(at)) = (&self.wrong, self.parting) else {
            return Vec::new();
        };
        let [right, wrong] = [&self.right, wrong].map(|side| side.frames[at].fish);
        Cell::all().filter(|cell| right[cell.index()] != wrong[cell.index()]).collect()
    }

    fn new(
        board: Board,
        wrong: Option<Search>,
        mistakes: Vec<&'static Mistake>,
        chosen: &[Fish],
    ) -> Self {
        let right = Search::record(&board, &Rules::RIGHT);
        let shared = wrong.as_ref().map_or(Vec::new(), |wrong| shared_cells(&right, wrong, chosen));
        let side = |search: Search| {
            let own = cells(&eating(&search, chosen));
            let route = if own.len() >= shared.len() { &own } else { &shared };
            Side { frames: frames(&hunt_through(&search, route)), search }
        };
        let right = side(right);
        let wrong = wrong.map(side);
        let parting = wrong.as_ref().and_then(|wrong| parting(&right.frames, &wrong.frames));
        Self { board, right, wrong, mistakes, parting, chosen: chosen.to_vec() }
    }
}

/// The cells in which both sides try to bite: the leader's, up to the choice at which they part.
/// These are cells and not fish, so that the follower shows what it finds in the same place.
fn shared_cells(right: &Search, wrong: &Search, chosen: &[Fish]) -> Vec<Cell> {
    let promise = |search: &Search| {
        let bites = eating(search, chosen);
        (bites.len(), bites.last().unwrap_or(&&search.root).best)
    };
    let [leader, follower] =
        if promise(wrong) > promise(right) { [wrong, right] } else { [right, wrong] };
    let hunt = hunt_through(leader, &cells(&eating(leader, chosen)));
    let mut route = cells(&hunt);
    let leading = frames(&hunt);
    if let Some(at) = parting(&leading, &frames(&hunt_through(follower, &route))) {
        let is_choice = |frame: &&Frame| matches!(frame.step, Step::Choose { .. });
        route.truncate(1 + leading[..=at].iter().filter(is_choice).count());
    }
    route
}

/// The branches that eat `route`, for as long as it can be followed.
fn eating<'a>(search: &'a Search, route: &[Fish]) -> Vec<&'a Branch> {
    walk(search, route, |branch| branch.prey)
}

/// The hunt that bites in `route` for as long as it can, and then does its best.
fn hunt_through<'a>(search: &'a Search, route: &[Cell]) -> Vec<&'a Branch> {
    let mut hunt = walk(search, route, Branch::cell);
    let last = hunt.pop().unwrap_or(&search.root);
    hunt.extend(last.best_hunt());
    hunt
}

fn walk<'a, K: PartialEq>(
    search: &'a Search,
    route: &[K],
    key: fn(&Branch) -> K,
) -> Vec<&'a Branch> {
    let mut bites = Vec::new();
    let mut choices = std::slice::from_ref(&search.root);
    for wanted in route {
        let Some(bite) = choices.iter().find(|choice| key(choice) == *wanted) else {
            break;
        };
        bites.push(bite);
        choices = &bite.next;
    }
    bites
}

fn cells(hunt: &[&Branch]) -> Vec<Cell> {
    hunt.iter().map(|branch| branch.cell()).collect()
}

fn frames(hunt: &[&Branch]) -> Vec<Frame> {
    let mut frames = Vec::new();
    for (at, branch) in hunt.iter().enumerate() {
        frames.extend_from_slice(&branch.frames);
        frames.push(branch.frame_towards(hunt.get(at + 1).copied()));
    }
    frames
}

/// The first frame in which two hunts look different. Where their options lead is a later matter.
fn parting(ours: &[Frame], theirs: &[Frame]) -> Option<usize> {
    ours.iter().zip(theirs).position(|(ours, theirs)| {
        let same_step = match (&ours.step, &theirs.step) {
            (Step::Choose { options: ours, .. }, Step::Choose { options: theirs, .. }) => {
                ours.iter().map(|option| option.cell).eq(theirs.iter().map(|option| option.cell))
            }
            (ours, theirs) => ours == theirs,
        };
        !same_step || Frame { step: theirs.step.clone(), ..*ours } != *theirs
    })
}
