//! Benchmarks applying post-edits against generating the level that they modify.

use anahori::{CellPos, Preset, Progress};

use crate::build_preset;
use crate::timing::{consume_result, format_milliseconds, measure_interleaved, print_table_header};

/// Adds `stroke_count` post-edit lines of ten cells to `preset`, alternating wall and floor. The R2
/// low-discrepancy sequence distributes them over the grid.
fn with_strokes(mut preset: Preset, stroke_count: u32) -> Preset {
    let (width, height) = (preset.layout.grid.width, preset.layout.grid.height);
    for stroke_index in 0..stroke_count {
        let compute_coordinate = |step: f64, cell_count: u32| {
            ((f64::from(stroke_index + 1) * step).fract() * f64::from(cell_count)) as u32
        };
        let (left, y) =
            (compute_coordinate(0.754_877_7, width - 10), compute_coordinate(0.569_840_3, height));
        (left..left + 10).for_each(|x| {
            preset.layout.post_edits.cells.set(CellPos::new(x, y), Some(stroke_index % 2 == 1))
        });
    }
    preset
}

pub fn run_benchmarks() {
    print_table_header("Level | Size | Strokes | Applying them | Generating it | Ratio");
    for (preset_spec, size, stroke_count) in [
        ("@crypt", [56, 46], 4),
        ("@keep", [30, 30], 4),
        ("@crypt rooms.count=400", [300, 200], 100),
        ("@crypt rooms.count=4000 Torch.role=Boss Clutter.role=Boss Banner.role=Boss", [950, 630], 1000),
        ("@maze", [330, 210], 100),
        ("@maze", [1040, 670], 1000),
        ("@cave", [1024, 1024], 2),
    ] {
        let ((layout, limits), progress) = (
            with_strokes(build_preset(preset_spec, size), stroke_count).resolve_layout(),
            &Progress::default(),
        );
        let unedited = layout.generate_unedited(&limits, progress).unwrap();
        let [edit_time, generation_time] = measure_interleaved([
            &mut |_| consume_result(layout.apply_post_edits(&unedited, progress).unwrap()),
            &mut |_| consume_result(layout.generate_unedited(&limits, progress).unwrap()),
        ]);
        let (name, [width, height]) = (preset_spec[1..].split(' ').next().unwrap(), size);
        let times = format!(
            "{} | {} | {:.1}x",
            format_milliseconds(edit_time),
            format_milliseconds(generation_time),
            generation_time / edit_time
        );
        println!("| `{name}` | {width}x{height} | {stroke_count} | {times} |");
    }
}
