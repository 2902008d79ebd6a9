//! Times cases in turns, so that a noisy spell falls on all of them alike.

use std::time::{Duration, Instant};

use super::figures::Quartiles;
use super::{BenchError, Case, Row, Stage};

const LEAST_SAMPLES: usize = 3;

pub(crate) struct Contender<'a> {
    pub(super) case: Case,
    pub(super) boards: usize,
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
    let mut rows = Vec::new();
    for (at, contender) in contenders.iter().enumerate() {
        // The first turn only warms up.
        let mut row = contender.summarise(&samples[at][1..]);
        if at > 0 && contenders[0].case.stage == Stage::Command {
            let turns = samples[0].iter().zip(&samples[at]).skip(1);
            row.ratio = Some(quartiles(turns.map(|(first, own)| {
                contenders[0].ns_per_board(first) / contender.ns_per_board(own)
            })));
        }
        let on_one_thread = Case { threads: Some(1), ..row.case.clone() };
        let alone = rows.iter().find(|earlier: &&Row| earlier.case == on_one_thread);
        row.scaling = alone.map(|alone| alone.ns_per_board / row.ns_per_board);
        rows.push(row);
    }
    Ok(rows)
}

impl Contender<'_> {
    fn ns_per_board(&self, sample: &Duration) -> f64 {
        sample.as_secs_f64() * 1e9 / self.boards as f64
    }

    fn summarise(&self, samples: &[Duration]) -> Row {
        let times = quartiles(samples.iter().map(|sample| self.ns_per_board(sample)));
        Row {
            case: self.case.clone(),
            ns_per_board: times.median,
            ns_quartiles: [times.low, times.high],
            boards_per_second: 1e9 / times.median,
            samples: samples.len(),
            scaling: None,
            serial: (),
            ratio: None,
        }
    }
}

fn quartiles(values: impl Iterator<Item = f64>) -> Quartiles {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarter| values[values.len() * quarter / 4]);
    Quartiles { low, median, high }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn contenders_alternate_and_the_ratio_pairs_their_turns_after_a_warm_up() {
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
        assert_eq!(rows[1].ratio, Some(Quartiles { low: 2.0, median: 4.0, high: 10.0 }));
        assert_eq!((rows[0].ns_per_board, rows[0].ratio), (12e9, None));
    }
}
