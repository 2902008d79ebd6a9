//! The situations that a board can be in, grouped into families.

use std::fmt;

/// Each row has a family's description, name and share, and then the situations in it.
macro_rules! families {
    ($(
        #[doc = $about:literal]
        $family:ident $name:literal $share:literal: $($situation:ident { $($detail:ident),* }),*;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Family { $(#[doc = $about] $family,)* }

        impl Family {
            pub const ALL: &[Self] = &[$(Self::$family,)*];

            /// Its name in a report.
            pub fn name(self) -> &'static str {
                match self { $(Self::$family => $name,)* }
            }

            /// What its rare members are like, in words for a student.
            pub fn about(self) -> &'static str {
                match self { $(Self::$family => $about.trim(),)* }
            }

            /// Its weight in the hard stream and in the suite.
            pub(super) fn share(self) -> usize {
                match self { $(Self::$family => $share,)* }
            }
        }

        /// One member of a family. `situation.rs` reads the details off a board, and says what
        /// they mean.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) enum Situation { $($($situation { $($detail: usize),* },)*)* }

        impl Situation {
            pub fn family(self) -> Family {
                match self { $($(Self::$situation { .. })|* => Family::$family,)* }
            }

            pub fn parse(text: &str) -> Option<Self> {
                let mut words = text.split('-');
                Some(match words.next()? {
                    $($(stringify!($situation) => {
                        Self::$situation { $($detail: words.next()?.parse().ok()?),* }
                    })*)*
                    _ => return None,
                })
            }
        }

        /// As in the pool's file: `JumpTo-5-12`.
        impl fmt::Display for Situation {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $($(Self::$situation { $($detail),* } => {
                        f.write_str(stringify!($situation))?;
                        $(write!(f, "-{}", $detail)?;)*
                    })*)*
                }
                Ok(())
            }
        }
    };
}

families! {
    /// An unusual first fish, or first direction.
    Opening "opening" 1: Opening { fish, heading };
    /// An unusually low or high answer.
    Answer "answer" 2: Answer { score };
    /// The shark eats 14 fish or more.
    Feast "feast" 3: Feast { bites, last_fish };
    /// The search has very many branches, or finds the best route very late.
    Size "size" 4: Size { tens_of_bites, quarter_with_best };
    /// Very many branches are open after the same number of bites.
    Width "width" 2: Width { bites, half_with_best };
    /// Late in the hunt, the shark jumps over fish or empty cells.
    Jump "jump" 4: Jump { step, jump };
    /// The shark jumps from a cell, and in a direction, that it seldom does.
    JumpFrom "jump-from" 5: JumpFrom { cell, heading, jump };
    /// Two unusual jumps come one after the other.
    JumpPair "jump-pair" 2: JumpPair { first_length, angle, jump };
    /// The shark makes a long jump for a fish that is seldom worth it.
    JumpTo "jump-to" 2: JumpTo { jump, fish };
    /// The hunt ends unusually early or late, with empty cells still ahead.
    Ending "ending" 2: Ending { bites, empty_ahead };
    /// The hunt ends in a cell, and facing a way, that it seldom does.
    EndingAt "ending-at" 3: EndingAt { cell, heading, last_length };
    /// The hunt ends with three empty cells ahead, and not at a wall.
    OpenEnding "open-ending" 4: OpenEndingAt { cell, heading }, OpenEndingOn { fish };
    /// Late in the hunt, a fish turns many times before it can move.
    Turn "turn" 2: Turn { step, turns };
    /// A fish turns four times or more, hemmed in by walls and the shark.
    TurnAt "turn-at" 2: TurnAt { turns, cell, shark };
    /// Many fish swim into the same cell in one round.
    Crowd "crowd" 1: Crowd { arrivals, stage };
    /// The best route is far behind another after the same number of bites.
    PoorStart "poor-start" 4: PoorStart { side, stage, behind };
    /// The best route is far behind a finished one, and still wins.
    Comeback "comeback" 4: Comeback { side, stage, behind };
    /// Late in the hunt, the shark has several fish to choose from.
    Choice "choice" 2: Choice { step, options, larger };
    /// Two branches look alike (same cell, score or fish eaten) but end differently.
    LookAlike "look-alike" 8: LookAlike { side, likenesses };
    /// The second best route loses by only 1 or 2 points.
    NearTie "near-tie" 2: NearTie { margin, shared_bites, side };
    /// The last few bites decide a narrow win.
    Finish "finish" 4: Finish { margin, side, since_fork, last_length, last_size };
    /// The best route is much shorter than the longest one.
    Shortcut "shortcut" 1: Shortcut { bites_fewer, stage };
    /// The shark does one thing unusually often or seldom, such as jumping far.
    Habit "habit" 3: Habit { habit, times };
    /// The shark does one thing many times in a row, such as taking a smaller fish.
    Streak "streak" 4: Streak { habit, times }, SameHeading { heading, times };
    /// The shark bites in the same cell three times or more, or repeats a jump.
    Revisit "revisit" 3: SameCell { cell, times }, SameJump { length, times };
    /// At most two fish are left at the end.
    LastFish "last-fish" 2: FewLeft { alive, last_length, swam_into_line }, OneLeft { fish };
    /// The search has 100 bites or more, enough to overflow a small array or queue.
    Giant "giant" 2: Giant { counted, amount };
}

impl Situation {
    /// Some situations have an amount. A program that cannot cope with so much cannot cope with
    /// more, so one board with the record does the work of all the others.
    ///
    /// Gives what is measured, as the situation with an amount of 0.
    pub fn measure(mut self) -> Option<Self> {
        match &mut self {
            Self::Streak { times: amount, .. }
            | Self::SameHeading { times: amount, .. }
            | Self::SameCell { times: amount, .. }
            | Self::SameJump { times: amount, .. }
            | Self::Giant { amount, .. } => *amount = 0,
            _ => return None,
        }
        Some(self)
    }
}
