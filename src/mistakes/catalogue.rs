//! Every known mistake: its id, its words, and the forms that it takes in ordinary code.
//!
//! Everything else reads this list: `--mistake`, the diagnosis, `--strength` and the suite's search.

use super::rules::{
    Cleared, Displaced, Form, Ghosts, Order, Parts, Reach, Recorded, Rules, Saved, Scoring, Style,
    Undo,
};

#[derive(Debug)]
pub(crate) struct Mistake {
    pub id: &'static str,
    /// What the program does.
    pub does: &'static str,
    /// What it should do.
    pub rule: &'static str,
    /// The commonest first.
    pub(super) forms: &'static [Form],
}

impl PartialEq for Mistake {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Rules {
    /// Every form of a mistake, in every style that can matter, the commonest first.
    pub fn with(mistake: &Mistake) -> impl Iterator<Item = Self> {
        mistake.forms.iter().flat_map(|form| Self::in_each_style(std::slice::from_ref(form)))
    }
}

const FRESH_BRANCH: &str = "Each of the shark's choices starts from the same position.";
const PASSES_OVER: &str = "The shark passes over empty cells, to any fish up to three cells ahead.";
const ANY_ENDING: &str =
    "A hunt counts however it ends: at a wall, or with only empty cells ahead.";
const ANY_LENGTH: &str = "A hunt counts however long it is, from one bite to sixteen.";
const FIRST_ONCE: &str = "The fish in the top-left cell counts once, like any other.";
const EMPTY_IS_FREE: &str = "Only walls and the shark's present cell stop a fish.";

impl Mistake {
    pub const ALL: &'static [Self] = &[
        Self {
            id: "no-undo",
            does: "Branches share the board, or part of it after a shallow copy, and it is not \
                   restored between them.",
            rule: FRESH_BRANCH,
            forms: &[
                |rules| rules.undo = Undo::of(Parts::NONE, Cleared::Untouched, false),
                |rules| {
                    // Where the table holds only directions, sharing it is `swim-not-undone`.
                    rules.style.turns_on_grid |= rules.style.scans;
                    rules.undo = Undo::of(Parts::GRID, Cleared::Refilled, false);
                },
                |rules| rules.undo = Undo::of(Parts::TABLE, Cleared::Untouched, true),
                // A shallow copy: the grid is new, but the fish in it are shared.
                |rules| {
                    rules.style = Style { checks_flag: true, ..Style::ALL[0] };
                    rules.undo =
                        Undo::of(Parts { facing: false, ..Parts::MOVES }, Cleared::Refilled, false);
                },
            ],
        },
        Self {
            id: "swim-not-undone",
            does: "After a branch the fish's moves are not all undone: something is not saved, or \
                   one snapshot serves every depth.",
            rule: FRESH_BRANCH,
            forms: &[
                |rules| rules.undo.swim = Parts::NONE,
                |rules| rules.undo.swim = Parts::GRID,
                |rules| rules.undo.swim = Parts::TABLE,
                |rules| rules.undo.swim = Parts { facing: false, ..Parts::ALL },
                |rules| rules.undo.swim = Parts { cells: false, ..Parts::ALL },
                |rules| rules.undo.one_snapshot = Some((Saved::BeforeSwim, Parts::MOVES)),
                |rules| rules.undo.one_snapshot = Some((Saved::BeforeSwim, Parts::ALL)),
                |rules| rules.undo.one_snapshot = Some((Saved::BeforeBite, Parts::MOVES)),
                |rules| rules.undo.one_snapshot = Some((Saved::BeforeBite, Parts::ALL)),
            ],
        },
        Self {
            id: "prey-not-restored",
            does: "After a branch the swimming is undone, but the eaten fish stays gone.",
            rule: FRESH_BRANCH,
            forms: &[
                |rules| rules.undo = Undo::of(Parts::ALL, Cleared::Emptied, false),
                |rules| rules.undo = Undo::of(Parts::MOVES, Cleared::Emptied, false),
                |rules| rules.undo = Undo::of(Parts::MOVES, Cleared::Refilled, false),
                |rules| rules.undo = Undo::of(Parts::ALL, Cleared::Refilled, false),
                |rules| rules.undo = Undo::of(Parts::ALL, Cleared::StillMarked, true),
                |rules| rules.undo = Undo::of(Parts::ALL, Cleared::StillMarked, false),
            ],
        },
        Self {
            id: "stops-at-empty",
            does: "The shark stops at the first empty cell.",
            rule: PASSES_OVER,
            forms: &[|rules| rules.reach = Reach::UntilEmpty],
        },
        Self {
            id: "ends-if-next-empty",
            does: "The hunt ends when the cell next to the shark is empty.",
            rule: PASSES_OVER,
            forms: &[|rules| rules.reach = Reach::IfNextFilled],
        },
        Self {
            id: "score-only-at-wall",
            does: "The best score is recorded only when the shark's steps leave the board, so a \
                   hunt that ends facing three empty cells is lost.",
            rule: ANY_ENDING,
            forms: &[|rules| rules.scoring.when = Recorded::WhenStepsLeave],
        },
        Self {
            id: "score-only-facing-wall",
            does: "The best score is recorded only when a wall is right in front of the shark.",
            rule: ANY_ENDING,
            forms: &[|rules| rules.scoring.when = Recorded::FacingWall],
        },
        Self {
            id: "full-hunt-unscored",
            does: "A hunt that eats all 16 fish is never recorded.",
            rule: ANY_LENGTH,
            forms: &[
                |rules| rules.scoring.after_last_fish = false,
                |rules| {
                    rules.scoring =
                        Scoring { after_last_fish: false, midway: false, ..rules.scoring }
                },
            ],
        },
        Self {
            id: "one-bite-unscored",
            does: "A hunt that ends after its first bite is never recorded.",
            rule: ANY_LENGTH,
            forms: &[|rules| rules.scoring.after_first_fish = false],
        },
        Self {
            id: "eaten-fish-moves",
            does: "An eaten fish still takes its turn, and displaces other fish.",
            rule: "Only living fish move.",
            forms: &[
                |rules| rules.ghosts = Ghosts::All,
                |rules| rules.ghosts = Ghosts::OnGrid,
                |rules| rules.ghosts = Ghosts::First,
                |rules| rules.ghosts = Ghosts::AllButFirst,
            ],
        },
        Self {
            id: "direction-off-by-one",
            does: "Directions 1 to 8 index a table that starts at 0, so each is read as the next.",
            rule: "Direction 1 is up. Subtract 1 before indexing a table that starts at 0.",
            forms: &[
                |rules| {
                    rules.fish_skew = 1;
                    rules.shark_skew = 1;
                },
                |rules| rules.fish_skew = 1,
                |rules| rules.shark_skew = 1,
            ],
        },
        Self {
            id: "turn-not-kept",
            does: "A fish turns to move, but its new direction is not stored.",
            rule: "A fish keeps the direction that it turned to.",
            forms: &[|rules| rules.keeps_turn = false],
        },
        Self {
            id: "first-fish-omitted",
            does: "The first fish is left out of the score.",
            rule: FIRST_ONCE,
            forms: &[|rules| rules.first_fish_counts = 0],
        },
        Self {
            id: "first-fish-twice",
            does: "The first fish is counted twice.",
            rule: FIRST_ONCE,
            forms: &[|rules| rules.first_fish_counts = 2],
        },
        Self {
            id: "stale-position",
            does: "A displaced fish moves on the grid, but its recorded cell does not follow.",
            rule: "A swap moves both fish, and each later moves from where it then is.",
            forms: &[
                |rules| rules.displaced = Displaced::Forgotten,
                |rules| rules.displaced = Displaced::FoundEachRound,
                |rules| rules.displaced = Displaced::Outdated,
                |rules| rules.displaced = Displaced::ReadAfterSwap,
                |rules| rules.displaced = Displaced::GivenNewCell,
                |rules| rules.displaced = Displaced::RowOnly,
                |rules| rules.displaced = Displaced::ColumnOnly,
            ],
        },
        Self {
            id: "fish-enter-shark",
            does: "Fish move into the shark's cell.",
            rule: "A fish turns away from the shark as it does from a wall.",
            forms: &[|rules| rules.shark_blocks = false],
        },
        Self {
            id: "fish-avoid-start",
            does: "Fish avoid the top-left cell all game, as if the shark had never left it.",
            rule: EMPTY_IS_FREE,
            forms: &[
                |rules| {
                    rules.start_blocks = true;
                    rules.shark_blocks = false;
                },
                |rules| rules.start_blocks = true,
            ],
        },
        Self {
            id: "fish-avoid-empty",
            does: "Fish treat empty cells as blocked.",
            rule: EMPTY_IS_FREE,
            forms: &[|rules| rules.empty_blocks = true],
        },
        Self {
            id: "shark-leaves-trail",
            does: "The cell that the shark left stays blocked.",
            rule: EMPTY_IS_FREE,
            // The shark makes every empty cell, and then no fish enters it: the same as above.
            forms: &[|rules| rules.empty_blocks = true],
        },
        Self {
            id: "grid-order",
            does: "Fish move in the order of their cells.",
            rule: "Fish move by number, lowest first.",
            forms: &[
                |rules| rules.order = Order::CellOnce,
                |rules| rules.order = Order::Cell,
                |rules| rules.order = Order::StartingCell,
                |rules| rules.order = Order::Input,
            ],
        },
        Self {
            id: "fish-move-once",
            does: "Fish move only before the shark's first choice.",
            rule: "All living fish move after every bite.",
            forms: &[|rules| rules.swims_again = false],
        },
        Self {
            id: "greedy",
            does: "The shark always takes the largest fish in reach.",
            rule: "The answer is the best over all choices: a small fish can lead to more.",
            forms: &[|rules| rules.greedy = true],
        },
        Self {
            id: "clockwise",
            does: "Fish turn clockwise.",
            rule: "Fish turn counter-clockwise: from direction 1 to 2, and from 8 to 1.",
            forms: &[|rules| rules.turn = 7],
        },
        Self {
            id: "two-steps",
            does: "The shark reaches only two cells.",
            rule: "The shark goes one, two or three cells.",
            forms: &[|rules| rules.steps = 2],
        },
        Self {
            id: "fish-16-still",
            does: "The loop over the fish stops at 15, so fish 16 never takes its turn.",
            rule: "Fish are numbered 1 to 16, and all of them move.",
            forms: &[|rules| rules.last_mover = 15],
        },
    ];
}
