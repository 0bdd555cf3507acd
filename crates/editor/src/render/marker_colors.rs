//! The marker colors that the 3D view and the map view share.

use anahori::internal::MapColor;
use anahori::level::{Marker, MarkerSource};

/// Returns the sRGBA color of the marker set at `set_index`. The first 12 sets get distinct hues, and later
/// sets get shades of those hues.
pub(crate) fn get_marker_set_rgba(set_index: usize) -> [u8; 4] {
    const HUES: [[u8; 3]; 12] = [
        [255, 150, 0],
        [150, 70, 255],
        [0, 210, 220],
        [255, 90, 190],
        [250, 235, 40],
        [30, 70, 230],
        [150, 220, 30],
        [150, 90, 40],
        [250, 250, 250],
        [0, 120, 110],
        [140, 20, 70],
        [150, 175, 255],
    ];
    let (target_gray, t): (f32, f32) =
        [(0.0, 0.0), (128.0, 0.5), (0.0, 0.4), (200.0, 0.65), (0.0, 0.65), (70.0, 0.75)]
            [set_index / HUES.len() % 6];
    let [red, green, blue] = HUES[set_index % HUES.len()]
        .map(|channel| ((1.0 - t) * f32::from(channel) + t * target_gray).round() as u8);
    [red, green, blue, 255]
}

/// Returns the sRGBA color of `marker`.
pub(crate) fn get_marker_rgba(marker: &Marker) -> [u8; 4] {
    match marker.source {
        MarkerSource::Set(set_index) => get_marker_set_rgba(set_index),
        MarkerSource::Key(_) => MapColor::from_marker(marker).to_rgba(),
        MarkerSource::RoomPrefab | MarkerSource::PostEdit => [160, 160, 160, 255],
    }
}
