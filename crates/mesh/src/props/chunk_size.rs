//! Chooses a chunk size at which engines can light every chunk.
//!
//! Forward renderers apply a fixed number of lights to one mesh, and drop all further lights.

use anahori_core::{GridMetrics, Level};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::rules::ResolvedRules;
use super::socket_descriptor::SocketLocationKind;
use crate::builder::{MAX_CHUNKS, count_chunks};
use crate::math::{iter_tiles_between, to_tile_vector};
use crate::settings::MeshSettings;

/// The candidate chunk sizes, in meters. Below the smallest, the lights that an engine drops are too distant
/// to be visible.
const CHUNK_SIZES: [f64; 6] = [96.0, 64.0, 48.0, 32.0, 24.0, 16.0];

struct LightSource {
    /// The position, in meters from the grid's top left corner.
    position: DVec2,
    range: f64,
}

/// Returns the largest chunk size in meters, up to `settings.chunk_size`, at which at most
/// `settings.lights_per_chunk` lights reach each chunk. Falls back to the smallest allowed size.
pub(super) fn choose_chunk_size(level: &Level, settings: &MeshSettings, rules: &ResolvedRules) -> f64 {
    if settings.lights_per_chunk == 0 || settings.chunk_size == 0.0 {
        return settings.chunk_size;
    }
    let (metrics, lights) = (&level.metrics, list_lights(level, rules));
    let is_allowed = |&size: &f64| {
        size < settings.chunk_size && count_chunks(metrics, size).iter().product::<usize>() <= MAX_CHUNKS
    };
    let mut size = settings.chunk_size;
    for smaller_size in CHUNK_SIZES.into_iter().filter(is_allowed) {
        if lights
            .as_ref()
            .is_some_and(|lights| is_within_light_limit(metrics, size, lights, settings.lights_per_chunk))
        {
            break;
        }
        size = smaller_size;
    }
    size
}

/// Lists the lights of markers and doors on all storeys, before they are placed.
///
/// Returns `None` if a rule adds lights to passages or kit pieces, which occur throughout the level.
fn list_lights(level: &Level, rules: &ResolvedRules) -> Option<Vec<LightSource>> {
    let (metrics, mut lights) = (&level.metrics, Vec::new());
    for rule in rules.iter().filter(|rule| rule.appearance.light) {
        let positions: Vec<_> = match rule.get_location_kind() {
            SocketLocationKind::Marker | SocketLocationKind::Key => {
                let markers = level.markers.iter().filter(|marker| rule.applies_to_marker(marker));
                markers.map(|marker| metrics.get_cell_center(marker.cell)).collect()
            }
            site @ (SocketLocationKind::Door | SocketLocationKind::LockedDoor) => {
                let doors =
                    level.doors.iter().filter(|door| site == SocketLocationKind::Door || door.lock.is_some());
                doors.map(|door| door.compute_endpoints(metrics)[0]).collect()
            }
            SocketLocationKind::WallFace | SocketLocationKind::WallCorner | SocketLocationKind::Tile => {
                return None;
            }
        };
        let range = rule.appearance.light_range;
        lights.extend(positions.into_iter().map(|position| LightSource { position: position.into(), range }));
    }
    Some(lights)
}

/// Returns whether at most `max_count` of `lights` reach each chunk, for chunks with sides of about
/// `chunk_size` meters.
fn is_within_light_limit(
    metrics: &GridMetrics,
    chunk_size: f64,
    lights: &[LightSource],
    max_count: u32,
) -> bool {
    let chunk_counts = to_tile_vector(count_chunks(metrics, chunk_size));
    let chunk_extent = DVec2::from(metrics.size()) / chunk_counts.as_dvec2();
    let mut light_counts = FxHashMap::<IVec2, u32>::default();
    for light in lights {
        // A wall offsets a light by up to half a cell, and chunk borders are rounded to tile centers.
        let radius = light.range + metrics.cell_spacing();
        let [min_chunk, max_chunk] = [-radius, radius].map(|offset| {
            ((light.position + offset) / chunk_extent).as_ivec2().clamp(IVec2::ZERO, chunk_counts - 1)
        });
        for chunk in iter_tiles_between(min_chunk, max_chunk) {
            let light_count = light_counts.entry(chunk).or_default();
            *light_count += 1;
            if *light_count > max_count {
                return false;
            }
        }
    }
    true
}
