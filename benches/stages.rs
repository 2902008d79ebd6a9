//! The cases of `teenshark bench`, under criterion.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let mut group = criterion.benchmark_group("stages");
    group.sampling_mode(SamplingMode::Flat);
    teenshark::unstable::each_benchmark(|name, boards, time| {
        group.throughput(Throughput::Elements(boards as u64));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| time()).sum())
        });
    });
    group.finish();
    criterion.final_summary();
}
