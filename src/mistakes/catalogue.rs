//! Every known mistake: its id, its words, and the forms that it takes in ordinary code.

use super::rules::{
    Cleared, Displaced, Ghosts, Order, Parts, Reach, Recorded, Rules, Saved, Style, Undo,
};

/// One way to make a mistake, as a change to the rules.
pub(super) type Form = fn(&mut Rules);

/// The kinds of step that a search is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    /// A fish's move.
    Swim,
    /// The shark's choice of prey.
    Bite,
    /// Putting the board back after a branch.
    Return,
    /// Adding up a score, or recording it.
    Score,
}

#[derive(Debug)]
pub(crate) struct Mistake {
    pub id: &'static str,
    /// The kind of step at which it first goes wrong.
    pub spoils: StepKind,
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
const ANY_LENGTH: &str = "A hunt counts however long it is, from one bite to sixteen.";
const FIRST_ONCE: &str = "The fish in the top-left cell counts once, like any other.";
const EMPTY_IS_FREE: &str = "Only walls and the shark's present cell stop a fish.";

impl Mistake {
    pub fn by_id(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|mistake| mistake.id == id)
    }

    pub const ALL: &'static [Self] = &[
        Self {
            id: "no-undo",
            spoils: StepKind::Return,
            does: "Branches share the board, or part of it after a shallow copy, and it is not \
                   restored between them.",
            rule: FRESH_BRANCH,
            corrupts: true,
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
            spoils: StepKind::Return,
            does: "After a branch the fish's moves are not all undone: something is not saved, or \
                   one snapshot serves every depth.",
            rule: FRESH_BRANCH,
            corrupts: true,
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
            spoils: StepKind::Return,
            does: "After a branch the swimming is undone, but the eaten fish stays gone.",
            rule: FRESH_BRANCH,
            corrupts: true,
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
            spoils: StepKind::Bite,
            does: "The shark stops at the first empty cell.",
            rule: PASSES_OVER,
            corrupts: false,
            forms: &[|rules| rules.reach = Reach::UntilEmpty],
        },
        Self {
            id: "ends-if-next-empty",
            spoils: StepKind::Bite,
            does: "The hunt ends when the cell next to the shark is empty.",
            rule: PASSES_OVER,
            corrupts: false,
            forms: &[|rules| rules.reach = Reach::IfNextFilled],
        },
        Self {
            id: "score-only-at-wall",
            spoils: StepKind::Score,
            does: "The best score is recorded only when the shark's steps leave the board, so a \
                   hunt that ends facing three empty cells is lost.",
            rule: ANY_ENDING,
            corrupts: false,
            forms: &[|rules| rules.scoring.when = Recorded::WhenStepsLeave],
        },
        Self {
            id: "score-only-facing-wall",
            spoils: StepKind::Score,
            does: "The best score is recorded only when a wall is right in front of the shark.",
            rule: ANY_ENDING,
            corrupts: false,
            forms: &[|rules| rules.scoring.when = Recorded::FacingWall],
        },
        Self {
            id: "full-hunt-unscored",
            spoils: StepKind::Score,
            does: "A hunt that eats all 16 fish is never recorded.",
            rule: ANY_LENGTH,
            corrupts: false,
            forms: &[
                |rules| rules.scoring.after_last_fish = false,
                |rules| (rules.scoring.after_last_fish, rules.scoring.midway) = (false, false),
            ],
        },
        Self {
            id: "one-bite-unscored",
            spoils: StepKind::Score,
            does: "A hunt that ends after its first bite is never recorded.",
            rule: ANY_LENGTH,
            corrupts: false,
            forms: &[|rules| rules.scoring.after_first_fish = false],
        },
        Self {
            id: "eaten-fish-moves",
            spoils: StepKind::Swim,
            does: "An eaten fish still takes its turn, and displaces other fish.",
            rule: "Only living fish move.",
            corrupts: true,
            forms: &[
                |rules| rules.ghosts = Ghosts::All,
                |rules| rules.ghosts = Ghosts::OnGrid,
                |rules| rules.ghosts = Ghosts::First,
                |rules| rules.ghosts = Ghosts::AllButFirst,
            ],
        },
        Self {
            id: "direction-off-by-one",
            spoils: StepKind::Swim,
            does: "Directions 1 to 8 index a table that starts at 0, so each is read as the next.",
            rule: "Direction 1 is up. Subtract 1 before indexing a table that starts at 0.",
            corrupts: false,
            forms: &[
                |rules| (rules.fish_skew, rules.shark_skew) = (1, 1),
                |rules| rules.fish_skew = 1,
                |rules| rules.shark_skew = 1,
            ],
        },
        Self {
            id: "turn-not-kept",
            spoils: StepKind::Swim,
            does: "A fish turns to move, but its new direction is not stored.",
            rule: "A fish keeps the direction that it turned to.",
            corrupts: false,
            forms: &[|rules| rules.keeps_turn = false],
        },
        Self {
            id: "first-fish-omitted",
            spoils: StepKind::Score,
            does: "The first fish is left out of the score.",
            rule: FIRST_ONCE,
            corrupts: false,
            forms: &[|rules| rules.first_fish_counts = 0],
        },
        Self {
            id: "first-fish-twice",
            spoils: StepKind::Score,
            does: "The first fish is counted twice.",
            rule: FIRST_ONCE,
            corrupts: false,
            forms: &[|rules| rules.first_fish_counts = 2],
        },
        Self {
            id: "stale-position",
            spoils: StepKind::Swim,
            does: "A displaced fish moves on the grid, but its recorded cell does not follow.",
            rule: "A swap moves both fish, and each later moves from where it then is.",
            corrupts: true,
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
            spoils: StepKind::Swim,
            does: "Fish move into the shark's cell.",
            rule: "A fish turns away from the shark as it does from a wall.",
            corrupts: true,
            forms: &[|rules| rules.shark_blocks = false],
        },
        Self {
            id: "fish-avoid-start",
            spoils: StepKind::Swim,
            does: "Fish avoid the top-left cell all game, as if the shark had never left it.",
            rule: EMPTY_IS_FREE,
            corrupts: true,
            forms: &[
                |rules| (rules.start_blocks, rules.shark_blocks) = (true, false),
                |rules| rules.start_blocks = true,
            ],
        },
        Self {
            id: "fish-avoid-empty",
            spoils: StepKind::Swim,
            does: "Fish treat empty cells as blocked.",
            rule: EMPTY_IS_FREE,
            corrupts: false,
            forms: &[|rules| rules.empty_blocks = true],
        },
        Self {
            id: "shark-leaves-trail",
            spoils: StepKind::Swim,
            does: "The cell that the shark left stays blocked.",
            rule: EMPTY_IS_FREE,
            corrupts: false,
            // The shark makes every empty cell, and then no fish enters it: the same as above.
            forms: &[|rules| rules.empty_blocks = true],
        },
        Self {
            id: "grid-order",
            spoils: StepKind::Swim,
            does: "Fish move in the order of their cells.",
            rule: "Fish move by number, lowest first.",
            corrupts: false,
            forms: &[
                |rules| rules.order = Order::CellOnce,
                |rules| rules.order = Order::Cell,
                |rules| rules.order = Order::StartingCell,
                |rules| rules.order = Order::Input,
            ],
        },
        Self {
            id: "fish-move-once",
            spoils: StepKind::Swim,
            does: "Fish move only before the shark's first choice.",
            rule: "All living fish move after every bite.",
            corrupts: false,
            forms: &[|rules| rules.swims_again = false],
        },
        Self {
            id: "greedy",
            spoils: StepKind::Bite,
            does: "The shark always takes the largest fish in reach.",
            rule: "The answer is the best over all choices: a small fish can lead to more.",
            corrupts: false,
            forms: &[|rules| rules.greedy = true],
        },
        Self {
            id: "clockwise",
            spoils: StepKind::Swim,
            does: "Fish turn clockwise.",
            rule: "Fish turn counter-clockwise: from direction 1 to 2, and from 8 to 1.",
            corrupts: false,
            forms: &[|rules| rules.turn = 7],
        },
        Self {
            id: "two-steps",
            spoils: StepKind::Bite,
            does: "The shark reaches only two cells.",
            rule: "The shark goes one, two or three cells.",
            corrupts: false,
            forms: &[|rules| rules.steps = 2],
        },
        Self {
            id: "fish-16-still",
            spoils: StepKind::Swim,
            does: "The loop over the fish stops at 15, so fish 16 never takes its turn.",
            rule: "Fish are numbered 1 to 16, and all of them move.",
            corrupts: false,
            forms: &[|rules| rules.last_mover = 15],
        },
    ];
}
