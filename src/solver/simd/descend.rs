//! From a level's bites to the positions that follow them.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::level::{Block, Level, QUEUE_CAPACITY, Queue, Siblings, count, going_on, lane_numbers};

/// Fills the queue with the children of the positions from `start` on, and says where it stopped.
/// Children stand by their parent's vector, then by distance, then by their parent's lane.
#[inline(never)]
pub(super) fn descend<S: Simd>(
    simd: S,
    level: &Level,
    alive: usize,
    start: usize,
    distances: Range<usize>,
    queue: &mut Queue,
) -> usize {
    simd.vectorize(
        #[inline(always)]
        || {
            // How many children a vector has is a coin toss. In two passes, no branch depends on it.
            let (end, groups) = list_children(simd, level, alive, start, distances, queue);
            for group in 0..groups {
                let Siblings { parents, children } = queue.siblings[group];
                copy_fish(simd, level.vector::<S>(parents), alive, queue, children);
            }
            end
        },
    )
}

/// Notes each child's parent and prey. Says where it stopped, and how many [`Siblings`] there are.
#[inline(always)]
fn list_children<S: Simd>(
    simd: S,
    level: &Level,
    alive: usize,
    mut at: usize,
    distances: Range<usize>,
    queue: &mut Queue,
) -> (usize, usize) {
    let width = S::u8s::LEN;
    let most_groups = queue.siblings.len().max(3 * level.len.div_ceil(width));
    queue.siblings.resize(most_groups, Siblings::default());
    let siblings = &mut queue.siblings[..];
    let places = &mut queue.fish[alive - 1];
    let mut len = 0;
    let mut groups = 0;
    while at < level.len && len + 3 * width <= queue.room {
        let (block, lane) = level.vector::<S>(at);
        let first = len;
        for bites in &block.bites[distances.clone()] {
            let goes_on = going_on::<S>(bites.prey.load(simd, lane));
            let parents = lane_numbers(simd).compress(goes_on);
            places.store::<S>(len, bites.place.load(simd, lane).swizzle_dyn(parents));
            queue.parents.store::<S>(len, parents);
            len += count::<S>(goes_on);
        }
        for (index, group) in siblings[groups..][..3].iter_mut().enumerate() {
            *group = Siblings { parents: at, children: first + index * width };
        }
        groups += (len - first).div_ceil(width);
        at += width;
    }
    queue.len = len;
    (at, groups)
}

/// Gives a vector of children, at `to` in the queue, their parents' rows. The shark takes the prey's
/// cell and direction, and the fish behind the prey each move up one row.
#[inline(always)]
fn copy_fish<S: Simd>(
    simd: S,
    (block, lane): (&Block, usize),
    alive: usize,
    queue: &mut Queue,
    to: usize,
) {
    assert!(to <= QUEUE_CAPACITY && (1..16).contains(&alive));
    let rows = &mut *queue.fish;
    let parents = queue.parents.load(simd, to);
    let mut rows_to_prey = rows[alive - 1].load(simd, to).bitcast::<S::i8s>();
    let mut this = block.fish[0].load(simd, lane).swizzle_dyn(parents);
    let mut shark = this;
    for row in 1..alive {
        let following = block.fish[row].load(simd, lane).swizzle_dyn(parents);
        rows_to_prey -= 1;
        let is_behind_prey = rows_to_prey.simd_lt(0);
        rows[row - 1].store::<S>(to, is_behind_prey.select(following, this));
        shark = is_behind_prey.select(shark, following);
        this = following;
    }
    for (row, eaten) in rows[alive..].iter_mut().zip(&block.fish[alive..]) {
        row.store::<S>(to, eaten.load(simd, lane).swizzle_dyn(parents));
    }
    queue.shark.store::<S>(to, shark);
}
