//! Signals' names, and those that end the grader.
#![expect(unsafe_code, reason = "reading a signal's action has no safe wrapper")]

use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

pub(in crate::judge) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from)
}

/// One that is ignored, as a hang-up is under `nohup`, stays ignored.
pub(crate) fn ending_signals() -> Vec<i32> {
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
