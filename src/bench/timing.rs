//! Times cases in turns, so that a noisy spell falls on all of them alike.

use std::time::{Duration, Instant};

use super::figures::{Estimate, Quartiles, Serial};
use super::{BenchError, Case, ESTIMATED_CORES, Row, Stage};

const LEAST_SAMPLES: usize = 3;

/// One run whose result was right.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub took: Duration,
    /// The parts of it that only one thread can do at a time. Zero unless it wrote a file.
    pub joining: Duration,
    pub writing: Duration,
}

pub(crate) struct Contender<'a> {
    pub(super) case: Case,
    pub(super) boards: usize,
    /// Does the work once, and checks it.
    pub(super) run: Box<dyn Fn() -> Result<Sample, BenchError> + 'a>,
}

/// Spends about `time`, and tells `progress` what share of it has gone.
pub(crate) fn race(
    contenders: &[Contender],
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Vec<Row>, BenchError> {
    let start = Instant::now();
    let mut samples: Vec<Vec<Sample>> = vec![Vec::new(); contenders.len()];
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
    fn ns_per_board(&self, sample: &Sample) -> f64 {
        sample.took.as_secs_f64() * 1e9 / self.boards as f64
    }

    fn summarise(&self, samples: &[Sample]) -> Row {
        let times = quartiles(samples.iter().map(|sample| self.ns_per_board(sample)));
        let share = |part: fn(&Sample) -> Duration| {
            quartiles(samples.iter().map(|one| part(one).div_duration_f64(one.took))).median
        };
        let serial = serial(share(|sample| sample.joining), share(|sample| sample.writing));
        Row {
            case: self.case.clone(),
            ns_per_board: times.median,
            ns_quartiles: [times.low, times.high],
            boards_per_second: 1e9 / times.median,
            samples: samples.len(),
            scaling: None,
            // Amdahl's law starts from the shares of a run on one thread.
            serial: Some(serial).filter(|one| one.writing > 0.0 && self.case.threads == Some(1)),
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

/// Applies Amdahl's law to the sum of the two shares, as if they never overlapped.
fn serial(joining: f64, writing: f64) -> Serial {
    let share = (joining + writing).min(1.0);
    let estimate =
        |cores: u32| Estimate { cores, speed_up: 1.0 / (share + (1.0 - share) / f64::from(cores)) };
    Serial { joining, writing, estimates: ESTIMATED_CORES.map(estimate) }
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
                Ok(Sample { took: Duration::from_secs(seconds[turn]), ..Sample::default() })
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
