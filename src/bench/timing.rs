//! Times cases in turns, so that a noisy spell falls on all of them alike.

use std::time::{Duration, Instant};

use super::figures::Ratio;
use super::{BenchError, Case, Row};

const LEAST_SAMPLES: usize = 3;

pub(crate) struct Contender<'a> {
    pub(super) case: Case,
    pub boards: usize,
    /// Does the work once, checks it, and says how long it took.
    pub(super) run: Box<dyn Fn() -> Result<Duration, BenchError> + 'a>,
}

/// Spends about `time`, and tells `progress` what share of it has gone.
pub(crate) fn race(
    contenders: &[Contender],
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Vec<Row>, BenchError> {
    let start = Instant::now();
    let mut samples: Vec<Vec<Duration>> = vec![Vec::new(); contenders.len()];
    let mut order: Vec<usize> = (0..contenders.len()).collect();
    while samples[0].len() <= LEAST_SAMPLES || start.elapsed() < time {
        for &at in &order {
            samples[at].push((contenders[at].run)()?);
            progress(start.elapsed().div_duration_f64(time));
        }
        // In a fixed order, the same case would always be the one to wake the other cores.
        order.reverse();
    }
    let mut rows: Vec<Row> = Vec::new();
    for (contender, samples) in contenders.iter().zip(&mut samples) {
        // The first turn only warms up.
        let samples = &mut samples[1..];
        samples.sort();
        let ns_per_board = |time: Duration| time.as_secs_f64() * 1e9 / contender.boards as f64;
        let [low, median, high] =
            [1, 2, 3].map(|quarter| ns_per_board(samples[samples.len() * quarter / 4]));
        let on_one_thread = Case { threads: Some(1), ..contender.case.clone() };
        let alone = rows.iter().find(|earlier| earlier.case == on_one_thread);
        let first_solver = rows.first().filter(|first| first.case.stage.is_users_solver());
        rows.push(Row {
            case: contender.case.clone(),
            ns_per_board: median,
            ns_quartiles: [low, high],
            boards_per_second: 1e9 / median,
            samples: samples.len(),
            scaling: alone.map(|alone| alone.ns_per_board / median),
            serial: (),
            ratio: first_solver.map(|first| Ratio {
                low: first.ns_quartiles[0] / high,
                median: first.ns_per_board / median,
                high: first.ns_quartiles[1] / low,
            }),
        });
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::bench::Stage;

    #[test]
    fn contenders_alternate_and_the_ratio_is_that_of_their_medians_after_a_warm_up() {
        let log = &RefCell::new(Vec::new());
        let contender = |stage, boards, seconds: [u64; 4]| {
            let run = move || {
                let turn = log.borrow().len() / 2;
                log.borrow_mut().push(stage);
                Ok(Duration::from_secs(seconds[turn]))
            };
            Contender { case: Case { stage, ..Case::default() }, boards, run: Box::new(run) }
        };
        let [first, second] = [Stage::Command, Stage::Layout];
        let pair = [contender(first, 1, [99, 8, 20, 12]), contender(second, 2, [1, 8, 4, 6])];
        let rows = race(&pair, Duration::ZERO, |_| {}).unwrap();
        assert_eq!(*log.borrow(), [first, second, second, first].repeat(2));
        assert_eq!(rows[1].ratio, Some(Ratio { low: 2.0, median: 4.0, high: 10.0 }));
        assert_eq!((rows[0].ns_per_board, rows[0].ratio), (12e9, None));
    }
}
