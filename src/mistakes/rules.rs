//! The settings that turn the right game into a wrong one. `hunt` and `program_state` obey them.

/// One way to make a mistake, as a change to the rules.
pub(super) type Form = fn(&mut Rules);

/// How a program keeps its state. All styles play the right game alike; they part only when a
/// mistake has set the grid and the table of fish at odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    /// The shark is a mark on the grid, not a pair of coordinates.
    pub marks_shark: bool,
    /// Directions lie on the grid beside the numbers, not in the table.
    pub turns_on_grid: bool,
    /// Fish are found by scanning the grid, not in the table.
    pub scans: bool,
    /// A move writes the mover's number into its new cell, instead of swapping two cells.
    pub writes: bool,
    /// Two fish that swap exchange their cells in the table, whatever the table had for them.
    pub trades_cells: bool,
    /// The table learns of the mover before the displaced fish, which may be the same one.
    pub mover_first: bool,
    /// A bite is undone by clearing the fish's flag, not by dropping a copy of the state.
    pub clears_flag: bool,
    /// The shark asks the table whether a fish is alive, instead of trusting the grid.
    pub checks_flag: bool,
}

impl Style {
    const COPYING: Self = Self {
        marks_shark: false,
        turns_on_grid: false,
        checks_flag: false,
        scans: false,
        writes: false,
        trades_cells: false,
        mover_first: false,
        clears_flag: false,
    };
    const MARKING: Self = Self { marks_shark: true, clears_flag: true, ..Self::COPYING };

    /// Ways in which ordinary code combines the eight habits, the commonest first. Trying all 256
    /// would make every diagnosis sixteen times as slow, and a match by chance that much likelier.
    pub const ALL: &[Self] = &[
        Self::COPYING,
        Self { writes: true, ..Self::COPYING },
        Self { mover_first: true, ..Self::COPYING },
        Self { scans: true, turns_on_grid: true, ..Self::COPYING },
        Self { writes: true, clears_flag: true, ..Self::COPYING },
        Self { writes: true, clears_flag: false, ..Self::MARKING },
        Self { turns_on_grid: true, ..Self::COPYING },
        Self { checks_flag: true, ..Self::COPYING },
        Self { writes: true, checks_flag: true, ..Self::COPYING },
        Self { scans: true, ..Self::COPYING },
        Self::MARKING,
        Self { writes: true, ..Self::MARKING },
        Self { mover_first: true, ..Self::MARKING },
        Self { writes: true, mover_first: true, ..Self::MARKING },
        Self { scans: true, turns_on_grid: true, ..Self::MARKING },
        Self { trades_cells: true, ..Self::MARKING },
    ];
}

/// Parts of a program's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Parts {
    pub grid: bool,
    pub cells: bool,
    pub facing: bool,
    pub eaten: bool,
}

impl Parts {
    pub const ALL: Self = Self { grid: true, cells: true, facing: true, eaten: true };
    pub const NONE: Self = Self { grid: false, cells: false, facing: false, eaten: false };
    pub const GRID: Self = Self { grid: true, ..Self::NONE };
    pub const TABLE: Self = Self { grid: false, ..Self::ALL };
    pub const MOVES: Self = Self { eaten: false, ..Self::ALL };
}

/// What becomes of the prey's cell after its branch. The shark steps back unless `Untouched`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cleared {
    Refilled,
    Emptied,
    StillMarked,
    Untouched,
}

/// When a program takes its one snapshot. If that is after the fish have swum, the snapshot is
/// always the present state and restores nothing, which is `no-undo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Saved {
    /// And it is put back once, after the shark's last choice.
    BeforeSwim,
    /// Anew for each choice, and it is put back after that one.
    BeforeBite,
}

/// What is put back when a branch returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Undo {
    /// What returns to the state just after the bite.
    pub swim: Parts,
    /// Every depth saves these parts into the same place, so a deeper bite overwrites them.
    pub one_snapshot: Option<(Saved, Parts)>,
    pub cell: Cleared,
    pub revives: bool,
}

impl Undo {
    pub const fn of(swim: Parts, cell: Cleared, revives: bool) -> Self {
        Self { swim, one_snapshot: None, cell, revives }
    }
}

/// Which eaten fish still move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ghosts {
    None,
    All,
    /// All, and they never leave the grid.
    OnGrid,
    First,
    AllButFirst,
}

/// What the table learns about a displaced fish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Displaced {
    Followed,
    Forgotten,
    /// Nothing, but the table is rebuilt from the grid before each round.
    FoundEachRound,
    /// The truth, but each fish moves from a copy of the table made before the round.
    Outdated,
    /// The old cell goes to whichever fish is in the new one after the swap.
    ReadAfterSwap,
    /// It is given the mover's cell after that was overwritten.
    GivenNewCell,
    RowOnly,
    ColumnOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Number,
    /// Whatever is in each cell when the scan gets there, so a fish may move twice.
    Cell,
    CellOnce,
    /// As they lay when the round began.
    StartingCell,
    /// As they lay in the input.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    PastEmpty,
    UntilEmpty,
    IfNextFilled,
}

/// Which scores are compared with the best so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scoring {
    pub when: Recorded,
    /// Also where the hunt goes on. This matters only if the score at its end is lost.
    pub midway: bool,
    pub after_first_fish: bool,
    pub after_last_fish: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Recorded {
    Always,
    WhenStepsLeave,
    FacingWall,
}

/// A version of the game, as some program plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub(super) style: Style,
    pub(super) undo: Undo,
    pub(super) ghosts: Ghosts,
    pub(super) displaced: Displaced,
    pub(super) order: Order,
    pub(super) reach: Reach,
    pub(super) scoring: Scoring,
    /// In eighths of a circle, counter-clockwise: a fish's turn, and errors in reading a direction.
    pub(super) turn: u8,
    pub(super) fish_skew: u8,
    pub(super) shark_skew: u8,
    /// The most cells that the shark goes.
    pub(super) steps: u8,
    pub(super) last_mover: u8,
    pub(super) first_fish_counts: u8,
    pub(super) keeps_turn: bool,
    pub(super) shark_blocks: bool,
    pub(super) start_blocks: bool,
    pub(super) empty_blocks: bool,
    pub(super) swims_again: bool,
    pub(super) greedy: bool,
}

impl Rules {
    pub const RIGHT: Self = Self {
        style: Style::ALL[0],
        undo: Undo::of(Parts::ALL, Cleared::Refilled, true),
        ghosts: Ghosts::None,
        displaced: Displaced::Followed,
        order: Order::Number,
        reach: Reach::PastEmpty,
        scoring: Scoring {
            when: Recorded::Always,
            midway: true,
            after_first_fish: true,
            after_last_fish: true,
        },
        turn: 1,
        fish_skew: 0,
        shark_skew: 0,
        steps: 3,
        last_mover: 16,
        first_fish_counts: 1,
        keeps_turn: true,
        shark_blocks: true,
        start_blocks: false,
        empty_blocks: false,
        swims_again: true,
        greedy: false,
    };

    pub(super) fn of(forms: &[Form], style: Style) -> Self {
        let mut rules = Self { style, ..Self::RIGHT };
        for form in forms {
            form(&mut rules);
        }
        rules
    }

    /// One style stands for all, unless the forms can set the grid and the table of fish at odds.
    pub(super) fn in_each_style(forms: &[Form]) -> impl Iterator<Item = Self> {
        let rules = Self::of(forms, Style::ALL[0]);
        let style_matters = rules.undo != Self::RIGHT.undo
            || rules.ghosts != Ghosts::None
            || rules.displaced != Displaced::Followed
            || rules.start_blocks
            || !rules.shark_blocks;
        let styles = if style_matters { Style::ALL } else { &Style::ALL[..1] };
        styles.iter().map(|&style| Self::of(forms, style))
    }
}
