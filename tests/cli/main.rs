//! Tests that drive the real binary.

mod bench;
mod explain;
mod field_files;
mod generate;
mod grade_tests;
mod keep_columns;
mod manual;
mod output;
mod pitfalls;
mod released;
mod solve;
mod strength;
mod support;

#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod field_programs;
#[cfg(unix)]
mod habits;
#[cfg(unix)]
mod languages;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod programs;
#[cfg(unix)]
mod repository;
#[cfg(unix)]
mod roster;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod toolchains;
#[cfg(target_os = "linux")]
mod verdicts;
#[cfg(unix)]
mod warm;
#[cfg(unix)]
mod watch;
#[cfg(unix)]
mod wrong_solutions;
