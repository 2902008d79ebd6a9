//! Where in the record a wrong step is, and what kind of step it is. [`super::rank`] reads this.

use std::ops::Range;

use super::compare::Comparison;
use super::record::Moment;
use super::rounds::RoundId;
use crate::board::{Cell, Fish};
use crate::mistakes::Step;

/// Something that can be true of a wrong step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Always,
    Move,
    /// It is the first move of the game.
    FirstMove,
    /// A fish is lost, doubled, or wrong in one variable only.
    HalfMade,
    Elsewhere,
    Stays,
    /// The fish stays, and the one before it moves.
    MovesAgain,
    /// The fish stays, and an eaten one moves.
    EatenMoves,
    /// The board was already wrong when this branch began.
    Inherited,
    Bite,
    LaterRound,
    /// Another branch has been tried from the same board.
    LaterBranch,
    /// The program never computed the right cell.
    NeverAimed,
    /// The last cell that it computed is the right one.
    LastAimed,
    /// The last cell that it computed is the shark's, or is off the board.
    Blocked,
}

pub(super) struct Scene {
    pub signs: Vec<Sign>,
    /// Where the fish or the shark should go.
    pub target: Cell,
    pub shark: Cell,
    pub mover: Option<Fish>,
    /// The right moves of the first round.
    pub right_moves: Range<Moment>,
    /// From the board that the shark chose on to the first move after it.
    pub bite: Range<Moment>,
    /// From the last right board to the stores, or to the end of the shark's choice.
    pub search: Range<Moment>,
    pub stores: Range<Moment>,
}

impl Comparison<'_> {
    /// The move `frame` went wrong between the last right board, `since`, and the end of `stores`.
    pub fn move_scene(
        &self,
        id: RoundId,
        frame: usize,
        symptom: Sign,
        since: Moment,
        stores: Range<Moment>,
    ) -> Scene {
        let mut scene = self.scene(id, since..stores.start);
        // Half a move is the move's own fault, whatever came before it.
        if symptom == Sign::HalfMade {
            scene.signs.retain(|sign| !matches!(sign, Sign::LaterRound | Sign::LaterBranch));
        }
        scene.signs.extend([Sign::Move, symptom]);
        if let Step::Swim { fish, to, .. } = self.game.rounds[id].frames[frame].step {
            scene.mover = Some(fish);
            scene.target = to;
        }
        if id == 0 {
            scene.right_moves.end = since;
            scene.signs.extend((frame == 1).then_some(Sign::FirstMove));
        }
        let first_move = if frame > 1 { self.held[id][1] } else { stores.start };
        scene.bite = self.held[id][0]..first_move;
        if !stores.is_empty() {
            scene.stores = self.record.start_of_pass(stores.start, self.outline)..stores.end;
        }
        scene
    }

    /// The shark made its `choice` after the round `parent`, and round `id` did not follow.
    pub fn bite_scene(&self, id: RoundId, parent: RoundId, choice: Range<Moment>) -> Scene {
        let mut scene = self.scene(id, choice);
        scene.signs.push(Sign::Bite);
        // The shark has its cell and its direction from the bite before.
        if let [chosen, first_move, ..] = self.held[parent][..] {
            scene.bite = chosen..first_move;
        }
        scene
    }

    fn scene(&self, id: RoundId, search: Range<Moment>) -> Scene {
        let mut signs = vec![Sign::Always];
        signs.extend((id > 0).then_some(Sign::LaterRound));
        signs.extend(self.is_later_branch(id).then_some(Sign::LaterBranch));
        let shark = self.game.rounds[id].start().shark;
        let right_moves = self.first_moves();
        Scene {
            signs,
            target: shark,
            shark,
            mover: None,
            right_moves,
            bite: 0..0,
            search,
            stores: 0..0,
        }
    }

    /// From the first move of the game to the end of that round, if both were seen.
    pub fn first_moves(&self) -> Range<Moment> {
        self.held[0].get(1).map_or(0..0, |&first| first..self.ended[0].unwrap_or(0))
    }
}
