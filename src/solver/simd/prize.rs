//! What the search keeps of each board's best hunt: its score, or its whole route.

use fearless_simd::prelude::*;

use super::step::Bite;
use super::{MOST_LANES, Owners, transpose};
use crate::board::{Board, Cell, Fish, Score};
use crate::solver::Route;

/// Of two prizes for one board, the greater is kept. `TRAIL` is how many of its bites a position
/// must remember for that.
pub(in crate::solver) trait Prize<const TRAIL: usize>:
    Copy + Ord + Send + Sync
{
    /// For the hunt that ends with its first fish.
    fn first(prey: Fish) -> Self;

    /// Offers the best of `bites` to the board of each lane in `ended`, which has a bit a lane.
    fn credit<S: Simd>(
        trail: &[S::u8s; TRAIL],
        bites: &[Bite<S>; 3],
        owners: Owners<S>,
        ended: u64,
        best: &mut [Self],
    );
}

/// Calls `visit` with each lane of `ended` and its board.
#[inline(always)]
fn each_lane<S: Simd>([low, high]: Owners<S>, mut ended: u64, mut visit: impl FnMut(usize, usize)) {
    let mut owners = [0; 2 * MOST_LANES];
    let (early, late) = low.interleave(high);
    early.store_slice(&mut owners[..S::u8s::LEN]);
    late.store_slice(&mut owners[S::u8s::LEN..][..S::u8s::LEN]);
    while ended != 0 {
        let lane = ended.trailing_zeros() as usize % MOST_LANES;
        visit(lane, u16::from_le_bytes(owners.as_chunks().0[lane]).into());
        ended &= ended - 1;
    }
}

impl Prize<0> for Score {
    fn first(prey: Fish) -> Self {
        Self(prey.number())
    }

    #[inline(always)]
    fn credit<S: Simd>(
        _: &[S::u8s; 0],
        [near, middle, far]: &[Bite<S>; 3],
        owners: Owners<S>,
        ended: u64,
        best: &mut [Self],
    ) {
        let mut scores = [0; MOST_LANES];
        near.score.max(middle.score).max(far.score).store_slice(&mut scores[..S::u8s::LEN]);
        each_lane::<S>(owners, ended, |lane, owner| {
            best[owner].0 = best[owner].0.max(scores[lane])
        });
    }
}

/// A hunt as one number, so that the greater is the better, and of equal scores the one that takes
/// the nearer bite first. From the top byte down: the score, then each later bite's
/// [mark](Bite::mark), then zeros.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solver) struct Ranked(u128);

/// The bites that can follow the first.
pub(in crate::solver) const LATER_BITES: usize = 15;

impl Ranked {
    #[inline]
    pub fn route(self, board: &Board) -> Route {
        let first = board.at(Cell::START).0.index() as u128;
        let score = Score((self.0 >> 120) as u8);
        let indices = self.0 & (u128::MAX / 0xff * 15) >> 8 | first << 120;
        let mut fish = [Fish::from_index(0); 16];
        for (fish, index) in fish.iter_mut().zip(indices.to_be_bytes()) {
            *fish = Fish::from_index(index.into());
        }
        Route::new(fish, 16 - self.0.trailing_zeros() as usize / 8, score)
    }
}

/// Puts each lane's `mark` in the first free place of its trail. A mark of zero changes nothing.
#[inline(always)]
pub(super) fn extend_trail<S: Simd>(trail: &mut [S::u8s], mut mark: S::u8s) {
    for place in trail {
        let placed = place.simd_eq(0).to_vector().bitcast::<S::u8s>() & mark;
        *place |= placed;
        mark ^= placed;
    }
}

impl Prize<LATER_BITES> for Ranked {
    fn first(prey: Fish) -> Self {
        Self(u128::from(prey.number()) << 120)
    }

    #[inline(always)]
    fn credit<S: Simd>(
        trail: &[S::u8s; LATER_BITES],
        bites: &[Bite<S>; 3],
        owners: Owners<S>,
        ended: u64,
        best: &mut [Self],
    ) {
        let mut score = bites[0].score;
        let mut mark = bites[0].mark;
        for bite in &bites[1..] {
            mark = bite.score.simd_gt(score).select(bite.mark, mark);
            score = score.max(bite.score);
        }
        let mut rows = [score; 16];
        rows[1..].copy_from_slice(trail);
        extend_trail::<S>(&mut rows[1..], mark);
        let mut hunts = [[0; 16]; MOST_LANES];
        let by_lane = hunts.as_flattened_mut().chunks_exact_mut(S::u8s::LEN);
        for (vector, bytes) in transpose::to_lanes::<S>(rows).iter().zip(by_lane) {
            vector.store_slice(bytes);
        }
        each_lane::<S>(owners, ended, |lane, owner| {
            best[owner] = best[owner].max(Self(u128::from_be_bytes(hunts[lane])));
        });
    }
}
