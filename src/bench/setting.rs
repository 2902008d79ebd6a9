//! When, where and on which boards a run was made.

use std::env::consts::{ARCH, OS};
use std::num::NonZero;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::{Benchmark, Row};
use crate::board::Board;

#[derive(Serialize, Deserialize)]
pub(crate) struct Setting {
    pub version: String,
    pub date: String,
    pub machine: Machine,
    /// Tells one set of boards from another.
    pub boards_crc: u32,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub os: String,
    pub arch: String,
    /// Those that the process may use.
    pub cores: usize,
}

impl Benchmark {
    /// Results that were taken here and now.
    pub(super) fn new(boards: &[Board], command: Option<String>, results: Vec<Row>) -> Self {
        let mut crc = flate2::Crc::new();
        boards.iter().for_each(|board| crc.update(board.packed()));
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let setting = Setting {
            version: env!("CARGO_PKG_VERSION").into(),
            date: utc_date(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()),
            machine: Machine { os: OS.into(), arch: ARCH.into(), cores },
            boards_crc: crc.sum(),
        };
        Self { cpu: cpu_name(), boards: boards.len(), setting: Some(setting), command, results }
    }
}

fn cpu_name() -> String {
    let linux = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    });
    let windows = || std::env::var("PROCESSOR_IDENTIFIER").ok();
    linux.or_else(windows).unwrap_or_else(|| ARCH.to_owned())
}

/// Seconds since 1970, as RFC 3339 writes them.
fn utc_date(seconds: u64) -> String {
    let (mut year, mut month, mut days): (u64, u64, u64) = (1970, 1, seconds / 86_400);
    loop {
        let is_leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = match month {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            break;
        }
        (year, month, days) = (year + month / 12, month % 12 + 1, days - length);
    }
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{year}-{month:02}-{:02}T{hour:02}:{minute:02}:{second:02}Z", days + 1)
}

#[cfg(test)]
mod tests {
    use super::utc_date;

    #[test]
    fn dates_follow_the_leap_years() {
        assert_eq!(utc_date(0), "1970-01-01T00:00:00Z");
        assert_eq!(utc_date(951_868_799), "2000-02-29T23:59:59Z");
        assert_eq!(utc_date(4_107_542_400), "2100-03-01T00:00:00Z");
    }
}
