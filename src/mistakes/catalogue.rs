//! Every known mistake: its id, its words, and the forms that it takes in ordinary code.

use super::rules::{Cleared, Displaced, Ghosts, Order, Parts, Reach, Rules, Scoring, Style, Undo};

/// One way to make a mistake, as a change to the rules.
pub(super) type Form = fn(&mut Rules);

#[derive(Debug)]
pub(crate) struct Mistake {
    pub id: &'static str,
    /// What the program does.
    pub does: &'static str,
    /// What it should do.
    pub rule: &'static str,
    /// Whether it leaves the program's state at odds with itself, so that its style matters.
    pub(super) corrupts: bool,
    /// The commonest first.
    pub(super) forms: &'static [Form],
}

impl PartialEq for Mistake {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

const FRESH_BRANCH: &str = "Each of the shark's choices starts from the same position.";
const PASSES_OVER: &str = "The shark passes over empty cells, to any fish up to three cells ahead.";
const ANY_ENDING: &str =
    "A hunt counts however it ends: at a wall, or with only empty cells ahead.";
const FIRST_ONCE: &str = "The fish in the top-left cell counts once, like any other.";
const EMPTY_IS_FREE: &str = "Only walls and the shark's present cell stop a fish.";

impl Mistake {
    pub fn by_id(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|mistake| mistake.id == id)
    }

    pub fn spoils_branches(&self) -> bool {
        self.rule == FRESH_BRANCH
    }

    pub const ALL: &'static [Self] = &[
        Self {
            id: "no-undo",
            does: "Branches share the board, or part of it after a shallow copy, and it is not \
                   restored between them.",
            rule: FRESH_BRANCH,
            corrupts: true,
            forms: &[
                |it| it.undo = Undo::of(Parts::NONE, Cleared::Untouched, false),
                |it| {
                    // Where the table holds only directions, sharing it is `swim-not-undone`.
                    it.style.turns_on_grid |= it.style.scans;
                    it.undo = Undo::of(Parts::GRID, Cleared::Refilled, false);
                },
                |it| it.undo = Undo::of(Parts::TABLE, Cleared::Untouched, true),
                // A shallow copy: the grid is new, but the fish in it are shared.
                |it| {
                    it.style = Style { checks_flag: true, ..Style::ALL[0] };
                    it.undo =
                        Undo::of(Parts { facing: false, ..Parts::MOVES }, Cleared::Refilled, false);
                },
            ],
        },
        Self {
            id: "swim-not-undone",
            does: "After a branch the eaten fish is put back, but the other fish's moves are not \
                   all undone.",
            rule: FRESH_BRANCH,
            corrupts: true,
            forms: &[
                |it| it.undo.swim = Parts::NONE,
                |it| it.undo.swim = Parts::GRID,
                |it| it.undo.swim = Parts::TABLE,
                |it| it.undo.swim = Parts { facing: false, ..Parts::ALL },
                |it| it.undo.swim = Parts { cells: false, ..Parts::ALL },
                |it| it.undo.one_backup = true,
            ],
        },
        Self {
            id: "prey-not-restored",
            does: "After a branch the swimming is undone, but the eaten fish stays gone.",
            rule: FRESH_BRANCH,
            corrupts: true,
            forms: &[
                |it| it.undo = Undo::of(Parts::ALL, Cleared::Emptied, false),
                |it| it.undo = Undo::of(Parts::MOVES, Cleared::Emptied, false),
                |it| it.undo = Undo::of(Parts::MOVES, Cleared::Refilled, false),
                |it| it.undo = Undo::of(Parts::ALL, Cleared::Refilled, false),
                |it| it.undo = Undo::of(Parts::ALL, Cleared::StillMarked, true),
                |it| it.undo = Undo::of(Parts::ALL, Cleared::StillMarked, false),
            ],
        },
        Self {
            id: "stops-at-empty",
            does: "The shark stops at the first empty cell.",
            rule: PASSES_OVER,
            corrupts: false,
            forms: &[|it| it.reach = Reach::UntilEmpty],
        },
        Self {
            id: "ends-if-next-empty",
            does: "The hunt ends when the cell next to the shark is empty.",
            rule: PASSES_OVER,
            corrupts: false,
            forms: &[|it| it.reach = Reach::IfNextFilled],
        },
        Self {
            id: "score-only-at-wall",
            does: "The best score is recorded only when the shark's steps leave the board, so a \
                   hunt that ends facing three empty cells is lost.",
            rule: ANY_ENDING,
            corrupts: false,
            forms: &[|it| it.scoring = Scoring::WhenStepsLeave],
        },
        Self {
            id: "score-only-facing-wall",
            does: "The best score is recorded only when a wall is right in front of the shark.",
            rule: ANY_ENDING,
            corrupts: false,
            forms: &[|it| it.scoring = Scoring::FacingWall],
        },
        Self {
            id: "eaten-fish-moves",
            does: "An eaten fish still takes its turn, and displaces other fish.",
            rule: "Only living fish move.",
            corrupts: true,
            forms: &[
                |it| it.ghosts = Ghosts::All,
                |it| it.ghosts = Ghosts::OnGrid,
                |it| it.ghosts = Ghosts::First,
                |it| it.ghosts = Ghosts::AllButFirst,
            ],
        },
        Self {
            id: "direction-off-by-one",
            does: "Directions 1 to 8 index a table that starts at 0, so each is read as the next.",
            rule: "Direction 1 is up. Subtract 1 before indexing a table that starts at 0.",
            corrupts: false,
            forms: &[
                |it| (it.fish_skew, it.shark_skew) = (1, 1),
                |it| it.fish_skew = 1,
                |it| it.shark_skew = 1,
            ],
        },
        Self {
            id: "turn-not-kept",
            does: "A fish turns to move, but its new direction is not stored.",
            rule: "A fish keeps the direction that it turned to.",
            corrupts: false,
            forms: &[|it| it.keeps_turn = false],
        },
        Self {
            id: "first-fish-omitted",
            does: "The first fish is left out of the score.",
            rule: FIRST_ONCE,
            corrupts: false,
            forms: &[|it| it.first_fish_counts = 0],
        },
        Self {
            id: "first-fish-twice",
            does: "The first fish is counted twice.",
            rule: FIRST_ONCE,
            corrupts: false,
            forms: &[|it| it.first_fish_counts = 2],
        },
        Self {
            id: "stale-position",
            does: "A displaced fish moves on the grid, but its recorded cell does not follow.",
            rule: "A swap moves both fish, and each later moves from where it then is.",
            corrupts: true,
            forms: &[
                |it| it.displaced = Displaced::Forgotten,
                |it| it.displaced = Displaced::FoundEachRound,
                |it| it.displaced = Displaced::Outdated,
                |it| it.displaced = Displaced::ReadAfterSwap,
                |it| it.displaced = Displaced::GivenNewCell,
                |it| it.displaced = Displaced::RowOnly,
                |it| it.displaced = Displaced::ColumnOnly,
            ],
        },
        Self {
            id: "fish-enter-shark",
            does: "Fish move into the shark's cell.",
            rule: "A fish turns away from the shark as it does from a wall.",
            corrupts: true,
            forms: &[|it| it.shark_blocks = false],
        },
        Self {
            id: "fish-avoid-empty",
            does: "Fish treat empty cells as blocked.",
            rule: EMPTY_IS_FREE,
            corrupts: false,
            forms: &[|it| it.empty_blocks = true],
        },
        Self {
            id: "shark-leaves-trail",
            does: "The cell that the shark left stays blocked.",
            rule: EMPTY_IS_FREE,
            corrupts: false,
            // The shark makes every empty cell, and then no fish enters it: the same as above.
            forms: &[|it| it.empty_blocks = true],
        },
        Self {
            id: "grid-order",
            does: "Fish move in the order of their cells.",
            rule: "Fish move by number, lowest first.",
            corrupts: false,
            forms: &[
                |it| it.order = Order::CellOnce,
                |it| it.order = Order::Cell,
                |it| it.order = Order::StartingCell,
                |it| it.order = Order::Input,
            ],
        },
        Self {
            id: "fish-move-once",
            does: "Fish move only before the shark's first choice.",
            rule: "All living fish move after every bite.",
            corrupts: false,
            forms: &[|it| it.swims_again = false],
        },
        Self {
            id: "greedy",
            does: "The shark always takes the largest fish in reach.",
            rule: "The answer is the best over all choices: a small fish can lead to more.",
            corrupts: false,
            forms: &[|it| it.greedy = true],
        },
        Self {
            id: "clockwise",
            does: "Fish turn clockwise.",
            rule: "Fish turn counter-clockwise: from direction 1 to 2, and from 8 to 1.",
            corrupts: false,
            forms: &[|it| it.turn = 7],
        },
        Self {
            id: "two-steps",
            does: "The shark reaches only two cells.",
            rule: "The shark goes one, two or three cells.",
            corrupts: false,
            forms: &[|it| it.steps = 2],
        },
        Self {
            id: "fish-16-still",
            does: "The loop over the fish stops at 15, so fish 16 never takes its turn.",
            rule: "Fish are numbered 1 to 16, and all of them move.",
            corrupts: false,
            forms: &[|it| it.last_mover = 15],
        },
    ];
}
