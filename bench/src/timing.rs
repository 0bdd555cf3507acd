//! Timing and table formatting helpers.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The minimum total measurement time, per workload.
const MIN_DURATION: Duration = Duration::from_millis(500);

/// Returns the median time in seconds of each of `workloads`. They are interleaved, so that system load
/// affects all equally, and each round uses a new seed.
pub fn measure_interleaved<const N: usize>(mut workloads: [&mut dyn FnMut(u32); N]) -> [f64; N] {
    let (mut times, start_time) = ([const { Vec::new() }; N], Instant::now());
    let mut seed = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos();
    while times[0].len() < 3 || start_time.elapsed() < MIN_DURATION * N as u32 {
        seed += 1;
        for (run_workload, times) in workloads.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run_workload(black_box(seed));
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(compute_median)
}

pub fn compute_median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Prevents the compiler from optimizing away the computation of `result`.
pub fn consume_result<T>(result: T) {
    black_box(result);
}

pub fn format_milliseconds(seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    format!("{milliseconds:.*} ms", (1 - milliseconds.log10().floor() as i32).max(0) as usize)
}

pub fn print_table_header(columns: &str) {
    println!("\n| {columns} |\n{}|", "|---".repeat(columns.split('|').count()));
}

pub fn create_thread_pool(thread_count: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap()
}
