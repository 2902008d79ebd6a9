//! The families of situations, and how one of their members is named.

use std::fmt;

macro_rules! families {
    ($(#[doc = $about:literal] $family:ident $name:literal $share:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Family { $(#[doc = $about] $family,)* }

        impl Family {
            pub const ALL: &[Self] = &[$(Self::$family,)*];

            /// Its name in the pool's file.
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
    };
}

families! {
    /// An unusual first fish, or first direction.
    Opening "opening" 1,
    /// An unusually low or high answer.
    Answer "answer" 2,
    /// The shark eats 14 fish or more.
    Feast "feast" 3,
    /// The search has very many branches, or finds the best route very late.
    Size "size" 4,
    /// Very many branches are open after the same number of bites.
    Width "width" 2,
    /// Late in the hunt, the shark jumps over fish or empty cells.
    Jump "jump" 4,
    /// The shark jumps from a cell, and in a direction, that it seldom does.
    JumpFrom "jump-from" 5,
    /// Two unusual jumps come one after the other.
    JumpPair "jump-pair" 2,
    /// The shark makes a long jump for a fish that is seldom worth it.
    JumpTo "jump-to" 2,
    /// The hunt ends unusually early or late, with empty cells still ahead.
    Ending "ending" 2,
    /// The hunt ends in a cell, and facing a way, that it seldom does.
    EndingAt "ending-at" 3,
    /// The hunt ends with three empty cells ahead, and not at a wall.
    OpenEnding "open-ending" 4,
    /// Late in the hunt, a fish turns many times before it can move.
    Turn "turn" 2,
    /// A fish turns four times or more, hemmed in by walls and the shark.
    TurnAt "turn-at" 2,
    /// Many fish swim into the same cell in one round.
    Crowd "crowd" 1,
    /// The best route is far behind another after the same number of bites.
    PoorStart "poor-start" 4,
    /// The best route is far behind a finished one, and still wins.
    Comeback "comeback" 4,
    /// Late in the hunt, the shark has several fish to choose from.
    Choice "choice" 2,
    /// Two branches look alike (same cell, score or fish eaten) but end differently.
    LookAlike "look-alike" 8,
    /// The second best route loses by only 1 or 2 points.
    NearTie "near-tie" 2,
    /// The last few bites decide a narrow win.
    Finish "finish" 4,
    /// The best route is much shorter than the longest one.
    Shortcut "shortcut" 1,
    /// The shark does one thing unusually often or seldom, such as jumping far.
    Habit "habit" 3,
    /// The shark does one thing many times in a row, such as taking a smaller fish.
    Streak "streak" 4,
    /// The shark bites in the same cell three times or more, or repeats a jump.
    Revisit "revisit" 3,
    /// At most two fish are left at the end.
    LastFish "last-fish" 2,
    /// The search has 100 bites or more, enough to overflow a small array or queue.
    Giant "giant" 2,
}

/// One member of a family. Its details are written as pairs of decimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Situation {
    pub family: Family,
    details: u32,
}

impl Situation {
    pub fn new<const N: usize>(family: Family, details: [usize; N]) -> Self {
        Self { family, details: details.iter().fold(0, |all, &detail| all * 100 + detail as u32) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (name, details) = text.rsplit_once('-')?;
        let &family = Family::ALL.iter().find(|family| family.name() == name)?;
        Some(Self { family, details: details.parse().ok()? })
    }

    /// In some families the last detail is an amount. A program that cannot cope with so much
    /// cannot cope with more, so one board with the record does the work of all the others.
    ///
    /// Gives what is measured, as the situation with an amount of 0.
    pub fn measure(self) -> Option<Self> {
        matches!(self.family, Family::Streak | Family::Revisit | Family::Giant)
            .then_some(Self { details: self.details / 100 * 100, ..self })
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.family.name(), self.details)
    }
}
