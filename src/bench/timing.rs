//! Times cases in turns, so that a noisy spell falls on all of them alike.

use std::time::{Duration, Instant};

use super::{BenchError, Case, Measured};

const LEAST_SAMPLES: usize = 3;

/// Nanoseconds a board: the median sample, and the quartiles around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub median_ns: f64,
    pub low_ns: f64,
    pub high_ns: f64,
    pub samples: usize,
}

/// Does the work once. It returns how long that took, and whether the result was right.
type Sample<'a> = Box<dyn FnMut() -> Result<(Duration, bool), BenchError> + 'a>;

pub(super) struct Contender<'a> {
    pub case: Case,
    pub boards: usize,
    pub sample: Sample<'a>,
}

impl Contender<'_> {
    pub fn time(&mut self) -> Result<Duration, BenchError> {
        let (took, right) = (self.sample)()?;
        right.then_some(took).ok_or_else(|| BenchError::WrongResult(self.case.to_string()))
    }
}

pub(super) fn timed<R>(work: impl FnOnce() -> R) -> (Duration, R) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

pub(super) fn race(
    mut contenders: Vec<Contender>,
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Vec<Measured>, BenchError> {
    let start = Instant::now();
    let mut samples: Vec<Vec<f64>> = vec![Vec::new(); contenders.len()];
    while samples[0].len() <= LEAST_SAMPLES || start.elapsed() < time {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            let took = contender.time()?;
            samples.push(took.as_secs_f64() * 1e9 / contender.boards as f64);
            progress(start.elapsed().div_duration_f64(time));
        }
    }
    let summarise = |(contender, mut samples): (Contender, Vec<f64>)| {
        // The first turn only warms up.
        let samples = &mut samples[1..];
        samples.sort_by(f64::total_cmp);
        let [low_ns, median_ns, high_ns] =
            [1, 2, 3].map(|quarter| samples[samples.len() * quarter / 4]);
        Measured {
            case: contender.case,
            timing: Timing { median_ns, low_ns, high_ns, samples: samples.len() },
        }
    };
    Ok(contenders.into_iter().zip(samples).map(summarise).collect())
}
