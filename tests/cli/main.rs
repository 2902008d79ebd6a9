//! Tests that drive the real binary.

mod explain;
mod generate;
mod grade_tests;
mod manual;
mod output;
mod solve;
mod support;

#[cfg(target_os = "linux")]
mod confinement;
#[cfg(unix)]
mod habits;
#[cfg(unix)]
mod languages;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod programs;
#[cfg(unix)]
mod roster;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod verdicts;
#[cfg(unix)]
mod wrong_solutions;
