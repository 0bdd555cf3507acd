//! Prints the median meshing time in seconds. The arguments are a preset and `key=value` settings.
//!
//! This file is also built against the first release, so it uses only that release's API.

use std::time::Instant;

use anahori::{Preset, Progress};

fn main() {
    let mut arguments = std::env::args().skip(1);
    let (mut preset, progress) = (Preset::open(arguments.next().unwrap()).unwrap(), &Progress::default());
    for setting in arguments {
        let (key, value) = setting.split_once('=').unwrap();
        preset.set(key, value).unwrap();
    }
    let level = preset.generate(progress).unwrap();
    let mut durations = [(); 5].map(|()| {
        let start_time = Instant::now();
        std::hint::black_box(preset.model(&level, progress).unwrap());
        start_time.elapsed()
    });
    durations.sort();
    println!("{}", durations[2].as_secs_f64());
}
