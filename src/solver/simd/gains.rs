//! The way back up: what each position can still eat, from what its children can.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::level::{GOES_ON, Level, MOST_LANES, count, going_on, lane_numbers, load};
use crate::board::Fish;
use crate::solver::route::Meal;

/// A byte can name any of so many children, so with this much room no index needs a check.
const BYTE_REACH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gathered {
    Scores,
    Routes,
}

/// For each position of a level, its best hunt from there on. Of equal ones, that is the one with
/// the nearer bite first. Past the last position there are [`BYTE_REACH`] more.
pub(super) struct Gains {
    pub sums: Vec<u8>,
    /// Empty unless routes are wanted.
    pub meals: Vec<Meal>,
}

impl Default for Gains {
    fn default() -> Self {
        Self { sums: vec![0; MOST_LANES], meals: Vec::new() }
    }
}

impl Gains {
    pub fn make_room(&mut self, positions: usize, gathered: Gathered) {
        let len = positions + BYTE_REACH;
        self.sums.resize(len, 0);
        self.meals.resize(if gathered == Gathered::Routes { len } else { 0 }, Meal::NOTHING);
    }

    /// Takes the hunts of a farther branch where they eat more.
    pub fn or_better(mut self, farther: &Self) -> Self {
        for (at, (meal, other)) in self.meals.iter_mut().zip(&farther.meals).enumerate() {
            *meal = select_unpredictable(farther.sums[at] > self.sums[at], *other, *meal);
        }
        for (sum, other) in self.sums.iter_mut().zip(&farther.sums) {
            *sum = (*sum).max(*other);
        }
        self
    }

    /// Fills in these positions, whose `children` stand as [`descend`](super::descend) left them.
    #[inline(never)]
    pub fn collect<S: Simd>(
        &mut self,
        simd: S,
        level: &Level,
        positions: Range<usize>,
        distances: Range<usize>,
        children: &Self,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let width = S::u8s::LEN;
                let wants_routes = !self.meals.is_empty();
                let mut child = 0;
                for at in positions.step_by(width) {
                    let (block, lane) = level.vector::<S>(at);
                    let first_child = child;
                    let mut best = S::u8s::splat(simd, 0);
                    let mut best_prey = best;
                    let mut best_child = best;
                    for bites in &block.bites[distances.clone()] {
                        let prey = bites.prey.load(simd, lane);
                        let goes_on = going_on::<S>(prey);
                        let later = load(simd, &children.sums, child).expand(goes_on);
                        let sum = (prey & !GOES_ON) + later;
                        if wants_routes {
                            let own = lane_numbers(simd) + (child - first_child) as u8;
                            let is_better = sum.simd_gt(best);
                            best_prey = is_better.select(prey, best_prey);
                            best_child = is_better.select(own.expand(goes_on), best_child);
                        }
                        best = best.max(sum);
                        child += count::<S>(goes_on);
                    }
                    best.store_slice(&mut self.sums[at..][..width]);
                    if wants_routes {
                        let later =
                            children.meals.get(first_child..).and_then(<[Meal]>::first_chunk);
                        let later = later.unwrap_or(&[Meal::NOTHING; BYTE_REACH]);
                        let meals = &mut self.meals[at..][..width];
                        join_meals(best_prey.as_slice(), best_child.as_slice(), later, meals);
                    }
                }
            },
        );
    }
}

/// Each lane's meal is its prey and then, if the hunt goes on, its child's among `later`.
#[inline(always)]
fn join_meals(prey: &[u8], children: &[u8], later: &[Meal; BYTE_REACH], meals: &mut [Meal]) {
    for ((meal, &prey), &child) in meals.iter_mut().zip(prey).zip(children) {
        let rest = later[usize::from(child)];
        // Which way these go is a coin toss, so they must not be branches.
        let rest = select_unpredictable(prey & GOES_ON != 0, rest, Meal::NOTHING);
        let fish = Fish::from_index(usize::from(prey.wrapping_sub(1)));
        *meal = select_unpredictable(prey != 0, rest.after(fish), Meal::NOTHING);
    }
}
