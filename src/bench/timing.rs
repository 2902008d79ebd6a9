//! Times cases in turns, so that a noisy spell falls on all of them alike.

use std::time::{Duration, Instant};

use super::figures::{Quartiles, Serial};
use super::{BenchError, Case, Row, Stage};

const LEAST_SAMPLES: usize = 3;

/// One run whose result was right.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub took: Duration,
    pub serial: Option<SerialTime>,
}

/// The time that went on steps which only one thread can take at a time.
#[derive(Clone, Copy)]
pub(super) struct SerialTime {
    pub joining: Duration,
    pub writing: Duration,
}

impl From<Duration> for Sample {
    fn from(took: Duration) -> Self {
        Self { took, serial: None }
    }
}

pub(super) struct Contender<'a> {
    pub case: Case,
    pub boards: usize,
    /// Does the work once, and checks it.
    pub run: Box<dyn Fn() -> Result<Sample, BenchError> + 'a>,
}

impl<'a> Contender<'a> {
    /// For work that says itself whether its result was right.
    pub fn checked(
        case: Case,
        boards: usize,
        work: impl Fn() -> std::io::Result<(Sample, bool)> + 'a,
    ) -> Self {
        let name = case.to_string();
        let run = move || {
            let (sample, is_right) = work()?;
            is_right.then_some(sample).ok_or_else(|| BenchError::WrongResult(name.clone()))
        };
        Self { case, boards, run: Box::new(run) }
    }

    fn summarise(&self, samples: &[Sample], rival: Option<&[Sample]>) -> Row {
        let ns_per_board = |sample: &Sample| sample.took.as_secs_f64() * 1e9 / self.boards as f64;
        let Quartiles { low, median, high } = Quartiles::of(samples.iter().map(ns_per_board));
        let share = |stage: fn(SerialTime) -> Duration| {
            let share = |sample: &Sample| Some(stage(sample.serial?).div_duration_f64(sample.took));
            let shares: Vec<f64> = samples.iter().map(share).collect::<Option<_>>()?;
            Some(Quartiles::of(shares.into_iter()).median)
        };
        let shares = share(|time| time.joining).zip(share(|time| time.writing));
        let ratio = rival.filter(|_| self.case.stage != Stage::Command).map(|rival| {
            let turns = rival.iter().zip(samples);
            Quartiles::of(turns.map(|(theirs, ours)| theirs.took.div_duration_f64(ours.took)))
        });
        Row {
            case: self.case.clone(),
            ns_per_board: median,
            ns_quartiles: [low, high],
            boards_per_second: 1e9 / median,
            samples: samples.len(),
            scaling: None,
            serial: shares.map(|(joining, writing)| Serial::new(joining, writing)),
            ratio,
        }
    }
}

pub(super) fn timed<R>(work: impl FnOnce() -> R) -> (Duration, R) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

/// Spends about `time`, and tells `progress` what share of it has gone.
pub(super) fn race(
    contenders: &[Contender],
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Vec<Row>, BenchError> {
    let start = Instant::now();
    let mut samples: Vec<Vec<Sample>> = vec![Vec::new(); contenders.len()];
    let mut is_warm = false;
    while samples[0].len() < LEAST_SAMPLES || start.elapsed() < time {
        for (contender, samples) in contenders.iter().zip(&mut samples) {
            let sample = (contender.run)()?;
            samples.extend(is_warm.then_some(sample));
            progress(start.elapsed().div_duration_f64(time));
        }
        is_warm = true;
    }
    let all = || contenders.iter().zip(samples.iter().map(Vec::as_slice));
    let rival =
        all().find_map(|(one, samples)| (one.case.stage == Stage::Command).then_some(samples));
    let mut rows: Vec<Row> = all().map(|(one, samples)| one.summarise(samples, rival)).collect();
    for at in 0..rows.len() {
        rows[at].scaling = scaling(&rows[at], &rows);
    }
    Ok(rows)
}

fn scaling(row: &Row, rows: &[Row]) -> Option<f64> {
    let alone = Case { threads: Some(1), ..row.case.clone() };
    let alone = rows.iter().find(|other| other.case == alone && row.case != alone)?;
    Some(alone.ns_per_board / row.ns_per_board)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn contenders_alternate_and_the_ratio_pairs_their_turns_after_a_warm_up() {
        let log = &RefCell::new(Vec::new());
        let contender = |stage, seconds: [u64; 4]| {
            Contender::checked(Case::new(stage, "uniform", "scalar", 1), 1, move || {
                let turn = log.borrow().len() / 2;
                log.borrow_mut().push(stage);
                Ok((Duration::from_secs(seconds[turn]).into(), true))
            })
        };
        let pair =
            [contender(Stage::Command, [99, 8, 20, 12]), contender(Stage::Process, [1, 4, 2, 3])];
        let rows = race(&pair, Duration::ZERO, |_| {}).unwrap();
        assert_eq!(*log.borrow(), [Stage::Command, Stage::Process].repeat(4));
        assert_eq!(rows[1].ratio, Some(Quartiles { low: 2.0, median: 4.0, high: 10.0 }));
        assert_eq!((rows[0].ns_per_board, rows[0].ratio), (12e9, None));
    }
}
