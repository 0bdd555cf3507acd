//! The ranges and scale factors that stretch a model to its socket.

/// The scaling of a model along one axis of its socket.
#[derive(Clone, Copy)]
pub(super) enum Span {
    /// Stretches the model's bounds from the first coordinate to the second.
    Range(f32, f32),
    /// Scales the model about its origin by this factor.
    Scale(f32),
}

impl Span {
    /// Returns the lower coordinate of a range, or 0 for a scale factor.
    pub fn start(self) -> f32 {
        if let Self::Range(start, _) = self { start } else { 0.0 }
    }
}

/// Splits the range from `start` to `end` into equal spans of about `target_length`.
pub(super) fn split_range([start, end]: [f32; 2], target_length: f32) -> impl Iterator<Item = Span> + Clone {
    // Beyond this count, pieces are stretched. A flat model would otherwise repeat without bound.
    const MAX_SPAN_COUNT: f32 = 4096.0;
    let span_count = ((end - start) / target_length).round().clamp(1.0, MAX_SPAN_COUNT);
    let compute_boundary = move |index: u32| start + (end - start) * index as f32 / span_count;
    (0..span_count as u32).map(move |index| Span::Range(compute_boundary(index), compute_boundary(index + 1)))
}
