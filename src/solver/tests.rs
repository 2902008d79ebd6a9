use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use proptest::prelude::*;

use super::*;
use crate::generate::{Stream, largest_trees};
use crate::{read_boards, seeded};

thread_local! {
    /// The thread of each branch of this thread's latest fork whose task moved some fish.
    static LATEST_FORK: RefCell<Arc<Mutex<Vec<ThreadId>>>> = RefCell::default();
    static ROUNDS: Cell<u64> = const { Cell::new(0) };
}

pub(super) fn count_round() {
    ROUNDS.set(ROUNDS.get() + 1);
}

pub(super) fn noting_threads<B, R>(hunt: impl Fn(B) -> R + Sync) -> impl Fn(B) -> R + Sync {
    let threads = Arc::<Mutex<Vec<_>>>::default();
    LATEST_FORK.set(Arc::clone(&threads));
    move |branch| {
        let before = ROUNDS.get();
        let result = hunt(branch);
        if ROUNDS.get() > before {
            threads.lock().unwrap().push(thread::current().id());
        }
        result
    }
}

fn threads_that_worked() -> usize {
    LATEST_FORK.take().lock().unwrap().iter().collect::<HashSet<_>>().len()
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn every_solver() -> Vec<Solver> {
    let vector = simd_levels().into_iter().map(|(_, level)| Solver::new().level(level));
    let engines = vector.chain([Solver::new().engine(Engine::Reference)]);
    engines
        .flat_map(|solver| [Split::Branches, Split::Boards].map(|split| solver.split(split)))
        .collect()
}

fn assert_all_agree_with_the_reference(boards: &[Board]) {
    let expected: Vec<_> = boards.iter().map(solve).collect();
    let routes: Vec<_> = boards.iter().map(best_route).collect();
    for solver in every_solver() {
        assert!(solver.solve_all(boards) == expected, "{solver:?}");
        assert!(solver.routes(boards) == routes, "{solver:?}");
    }
}

#[test]
fn every_engine_and_level_gives_the_published_and_golden_answers() {
    let files = [include_str!("../../data/published.csv"), include_str!("../../data/golden.csv")];
    let records =
        files.iter().flat_map(|text| read_boards(text.as_bytes(), None)).map(Result::unwrap);
    let (boards, expected): (Vec<_>, Vec<_>) =
        records.map(|record| (record.board, Score(record.expected.unwrap() as u8))).unzip();
    assert_eq!(boards.len(), 1508);
    assert_eq!(boards.iter().map(solve).collect::<Vec<_>>(), expected);
    assert_eq!(boards.iter().map(|board| best_route(board).score()).collect::<Vec<_>>(), expected);
    assert!(simd_levels().iter().any(|(_, level)| matches!(level, Level::Fallback(_))));
    for solver in every_solver() {
        assert_eq!(solver.solve_all(&boards), expected, "{solver:?}");
        assert_eq!(solver.solve(&boards[2]), expected[2], "{solver:?}");
    }
}

#[test]
fn a_full_chunk_of_the_largest_trees_overflows_no_level() {
    let boards = largest_trees(CHUNK_BOARDS + 1);
    let expected: Vec<_> = boards.par_iter().map(solve).collect();
    assert_eq!(Solver::new().solve_all(&boards), expected);
    assert!(Solver::new().routes(&boards) == Vec::from_par_iter(boards.par_iter().map(best_route)));
}

#[test]
fn answers_do_not_depend_on_the_number_of_threads() {
    let boards = Stream::Uniform.boards(3, 0..3 * CHUNK_BOARDS as u64 + 7);
    let expected: Vec<_> = boards.iter().map(solve).collect();
    for threads in [1, 2, 7] {
        for split in [Split::Branches, Split::Boards] {
            assert!(
                pool(threads).install(|| Solver::new().split(split).solve_all(&boards)) == expected
            );
        }
    }
}

#[test]
fn every_branch_is_searched_in_its_own_task_however_few_the_boards() {
    let published = read_boards(include_bytes!("../../data/published.csv").as_slice(), None);
    let published: Vec<_> = published.map(|record| record.unwrap().board).collect();
    for solver in every_solver().into_iter().filter(|solver| solver.split == Split::Branches) {
        // On the published boards, no hunt of one distance needs a second round.
        for (boards, branches) in [(&largest_trees(1), 3), (&published, 2)] {
            let tasks_that_worked = pool(1).install(|| {
                solver.solve_all(boards);
                LATEST_FORK.take().lock().unwrap().len()
            });
            assert!(tasks_that_worked >= branches, "{solver:?} on {} boards", boards.len());
        }
    }
}

#[test]
fn branches_run_on_different_threads_in_both_engines_even_for_one_board() {
    let (pool, boards) = (pool(3), largest_trees(200));
    let threads_used = |solver: Solver, boards: &[Board]| {
        LATEST_FORK.take();
        solver.solve_all(boards);
        threads_that_worked()
    };
    for engine in [Engine::Simd, Engine::Reference] {
        let solver = Solver::new().engine(engine);
        // Whether a task is stolen is up to the scheduler, so it gets many chances.
        for boards in [&boards[..], &boards[..1]] {
            assert!(pool.install(|| (0..200_000).any(|_| threads_used(solver, boards) > 1)));
        }
        assert_eq!(pool.install(|| threads_used(solver.split(Split::Boards), &boards)), 0);
    }
}

#[test]
fn among_equal_routes_the_nearest_bite_comes_first() {
    fn routes(sea: Sea) -> Vec<(Score, Vec<crate::Fish>)> {
        let swum = sea.swim(drop);
        let onward = swum.ahead().filter_map(|cell| swum.bite(cell)).flat_map(routes);
        let all = [(sea.score, Vec::new())].into_iter().chain(onward);
        all.map(|(score, rest)| (score, [vec![sea.prey], rest].concat())).collect()
    }
    let mut ties = 0;
    for board in Stream::Uniform.boards(1, 0..3000) {
        let best: Vec<_> = routes(Sea::enter(&board))
            .into_iter()
            .filter(|route| route.0 == solve(&board))
            .collect();
        assert_eq!(best_route(&board).fish(), best[0].1);
        ties += usize::from(best.len() > 1);
    }
    assert!(ties > 5);
    assert_all_agree_with_the_reference(&Stream::Uniform.boards(1, 0..3000));
    assert_all_agree_with_the_reference(&Stream::Hard.boards(1, 0..1000));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn engines_agree_at_awkward_lengths(seed: u64, vectors in 0..6_u64, extra in 0..3_u64) {
        let len = (vectors * 32 + extra).saturating_sub(1);
        assert_all_agree_with_the_reference(&Stream::Uniform.boards(seed, 0..len));
    }

    #[test]
    fn engines_agree_on_batches_of_only_the_largest_trees(skip in 0..100_usize, len in 1..70_usize) {
        assert_all_agree_with_the_reference(&largest_trees(skip + len)[skip..]);
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_stream_of_one_chunk_shares_its_branches_while_its_input_is_still_open() {
    use crate::batch::{Batch, Reading};
    use crate::files::Input;
    use crate::write::BoardLayout;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large trees");
    std::fs::write(&path, BoardLayout::Lines.write(&largest_trees(400), &[], 1, false)).unwrap();
    let pool = pool(2);
    for routes in [false, true] {
        let threads_used = move |batch: Batch| {
            let (solver, boards) = (Solver::new(), batch.records.boards());
            if routes {
                drop(solver.routes(boards))
            } else {
                drop(solver.solve_all(boards))
            }
            threads_that_worked()
        };
        let is_shared = |_| {
            // The second input is a pipe that stays open and silent, as a terminal does.
            let (silent, _open) = std::io::pipe().unwrap();
            let inputs = vec![
                Input::named(&path),
                #[cfg(target_os = "linux")]
                Input::named(
                    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&silent)).as_ref(),
                ),
            ];
            let used = Reading::new(inputs, Default::default()).map(&pool, threads_used).next();
            drop(silent);
            used == Some(2)
        };
        // Whether a task is stolen is up to the scheduler, so it gets many chances.
        assert!((0..2000).any(is_shared));
    }
}
