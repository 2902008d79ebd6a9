//! The SIMD engine against the reference search.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::{Plan, Progress, Stressed};
use crate::batch::ranges_in_order;
use crate::board::{Board, Score};
use crate::generate::Stream;
use crate::judge::{Outcome, Verdict};
use crate::solver::{Solver, solve};

const UNIFORM_BOARDS: u64 = 10_000_000;
const HARD_BOARDS: u64 = 100_000;

pub(crate) fn stress_engine(pool: &ThreadPool, plan: Plan, progress: &impl Progress) -> Stressed {
    compare(pool, plan, progress, |boards| Solver::new().solve_all(boards))
}

fn compare(
    pool: &ThreadPool,
    plan: Plan,
    progress: &impl Progress,
    engine: fn(&[Board]) -> Vec<Score>,
) -> Stressed {
    let shares = match plan.stream {
        Some(Stream::Uniform) => vec![(Stream::Uniform, plan.most(UNIFORM_BOARDS))],
        Some(Stream::Hard) => vec![(Stream::Hard, plan.most(HARD_BOARDS))],
        None => {
            let usual = UNIFORM_BOARDS + HARD_BOARDS;
            let all = plan.most(usual);
            let hard = all / (usual / HARD_BOARDS);
            vec![(Stream::Uniform, all - hard), (Stream::Hard, hard)]
        }
    };
    plan.start_progress(progress, shares.iter().map(|(_, count)| count).sum());
    let mut stressed = Stressed { seed: plan.seed, ..Stressed::default() };
    for &(stream, count) in &shares {
        let check = move |indices: Range<u64>| {
            let boards = stream.boards(plan.seed, indices.clone());
            for ((index, &board), got) in indices.clone().zip(&boards).zip(engine(&boards)) {
                let expected = solve(&board);
                if got != expected {
                    return (index + 1 - indices.start, Some(wrong_answer(board, expected, got)));
                }
            }
            (indices.end - indices.start, None)
        };
        let start = Instant::now();
        let time = plan.duration.map(|all| all / shares.len() as u32);
        let task_size = stream.task_size(pool.current_num_threads());
        let indices = plan.skip..plan.skip + count;
        for (tried, failure) in ranges_in_order(pool, indices, task_size, check) {
            stressed.tried += tried;
            progress.advance(tried);
            if failure.is_some() {
                return Stressed { counterexample: failure, ..stressed };
            }
            if time.is_some_and(|time| start.elapsed() >= time) {
                break;
            }
        }
    }
    stressed
}

fn wrong_answer(board: Board, expected: Score, got: Score) -> Outcome {
    Outcome {
        board,
        verdict: Verdict::WrongAnswer,
        expected,
        got: got.to_string(),
        cpu: Duration::ZERO,
        memory_kb: 0,
        message: format!("expected {expected}, got {got}"),
        is_indented: false,
        wrote: None,
        missing_file: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_that_is_wrong_on_high_answers_is_caught_at_the_first() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let plan =
            Plan { seed: 5, skip: 0, stream: None, count: None, duration: None, cold: false };
        let capped =
            |boards: &[Board]| boards.iter().map(|board| solve(board).min(Score(127))).collect();
        let first = (0..).find(|&k| solve(&crate::uniform_board(5, k)).get() > 127).unwrap();
        let stressed = compare(&pool, plan, &(), capped);
        assert_eq!(stressed.tried, first + 1);
        assert_eq!(stressed.counterexample.unwrap().got, "127");
    }
}
