//! The decision in process, in each shell, on short, typical, long and hostile text.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use shellgate::{Policy, Request, decide};
use shellgate_bench::{COMMANDS, LONG_TEXTS};

const LONG_BYTES: usize = 20_000;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(30)
        .configure_from_args();
    let policy = Policy::never();
    let short = COMMANDS
        .iter()
        .map(|&(name, shell, text)| (name, shell, text.to_owned()));
    let long = LONG_TEXTS
        .iter()
        .map(|it| (it.name, it.shell, it.text(LONG_BYTES)));
    for (name, shell, text) in short.chain(long) {
        let (id, request) = (
            BenchmarkId::new(format!("{shell:?}"), name),
            Request::new(shell, &text),
        );
        criterion.bench_with_input(id, &request, |bencher, request| {
            bencher.iter(|| decide(&policy, black_box(request)));
        });
    }
    criterion.final_summary();
}
