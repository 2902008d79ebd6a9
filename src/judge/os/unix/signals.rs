//! Signals' names, and those that end the grader.
#![expect(unsafe_code, reason = "reading a signal's action has no safe wrapper")]

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

pub(in crate::judge) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from)
}

/// From now on, a signal that asks the grader to end only leaves its number in `arrived`.
pub(crate) fn listen_for_endings(arrived: &Arc<AtomicUsize>) -> io::Result<()> {
    for signal in ending_signals() {
        signal_hook::flag::register_usize(signal, Arc::clone(arrived), signal as usize)?;
    }
    // With any handler, exceeding `ulimit -f` is a failed write instead of sudden death.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default()).map(drop)
}

/// One that is ignored, as a hang-up is under `nohup`, stays ignored.
fn ending_signals() -> Vec<i32> {
    let others = [SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU];
    others.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGINT, SIGTERM]).collect()
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
