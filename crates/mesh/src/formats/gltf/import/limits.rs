//! The limits on one model. Each is checked before the memory that it bounds is allocated.

pub(super) const MAX_TRIANGLES: usize = 500_000;
/// The vertex count of [`MAX_TRIANGLES`] triangles that share no vertex.
pub(super) const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
pub(super) const MAX_MESHES: usize = 256;
pub(super) const MAX_IMAGES: usize = 32;
pub(super) const MAX_BUFFERS: usize = 8;
/// The maximum absolute value of a vertex coordinate, in the model's own units.
pub(super) const MAX_COORDINATE: f32 = 100_000.0;
/// The maximum decompressed size of all meshopt buffer views together, or of one Draco primitive. It equals
/// the file size limit.
pub(super) const MAX_DECOMPRESSED_BYTES: usize = 128 << 20;
/// The maximum number of decoded accessor values. It bounds the import time, because a small file can
/// reference the same mesh or accessor many times.
pub(super) const MAX_DECODED_VALUES: usize = 200_000_000;
/// The maximum number of texels that are resampled to merge UV sets. If a model exceeds it, every texture
/// keeps its original UV set.
pub(super) const MAX_RESAMPLED_TEXELS: u64 = 100_000_000;
/// The maximum JSON object count. A parsed object takes up to 200 times the size of its text.
pub(super) const MAX_JSON_OBJECTS: usize = 500_000;
/// The maximum JSON value count. A parsed value takes up to 40 times the size of its text.
pub(super) const MAX_JSON_VALUES: usize = 5_000_000;

pub(super) fn describe_triangle_limit() -> String {
    format!("it has more triangles than the limit of {MAX_TRIANGLES}: simplify it")
}
