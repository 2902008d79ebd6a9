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
    /// The first fish and its direction.
    Opening "opening" 1,
    /// The answer itself.
    Answer "answer" 2,
    /// Fourteen fish or more are eaten: how many, and which one last.
    Feast "feast" 3,
    /// The size of the tree, and how late in it the best route is found.
    Size "size" 4,
    /// The most bites at one depth.
    Width "width" 2,
    /// The place on the route, and what the shark passes over.
    Jump "jump" 4,
    /// Where a jump starts, its direction, and what it passes over.
    JumpFrom "jump-from" 5,
    /// Two jumps in a row: their lengths, and the angle between them.
    JumpPair "jump-pair" 2,
    /// What the shark passes over, and the fish that it gets.
    JumpTo "jump-to" 2,
    /// How many bites the hunt has, and how many empty cells it ends before.
    Ending "ending" 2,
    /// Where it ends, facing which way.
    EndingAt "ending-at" 3,
    /// It ends before three empty cells: where, and with which fish.
    OpenEnding "open-ending" 4,
    /// The place on the route, and the most turns that a fish makes there.
    Turn "turn" 2,
    /// A fish makes many turns: in which cell, with the shark where.
    TurnAt "turn-at" 2,
    /// Many fish swim into one cell in a round.
    Crowd "crowd" 1,
    /// How far the route trails another at the same depth, and which is searched first.
    PoorStart "poor-start" 4,
    /// How far it trails the best finished hunt, with how many fish left.
    Comeback "comeback" 4,
    /// The place on the route, the number of options, and the rank of the one taken.
    Choice "choice" 2,
    /// What another bite shares with one on the route, and which is searched first.
    LookAlike "look-alike" 8,
    /// How close the runner-up is, and where it forks off.
    NearTie "near-tie" 2,
    /// A narrow win: the bites since the fork, the last jump, and the size of the last fish.
    Finish "finish" 4,
    /// How much longer the longest route is than the best.
    Shortcut "shortcut" 1,
    /// How often the route does some one thing.
    Habit "habit" 3,
    /// How often it does one thing in a row: keeps its heading, jumps far, takes the smaller fish.
    Streak "streak" 4,
    /// How often it bites in one cell, or makes the very same jump.
    Revisit "revisit" 3,
    /// At most two fish outlive the hunt: how the last was caught, and which one gets away.
    LastFish "last-fish" 2,
    /// The largest trees: their bites, their endings, and how late the best route is found.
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
