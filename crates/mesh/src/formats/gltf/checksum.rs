//! A CRC-32 in the JSON chunk of a `.glb`, which detects that another program has saved the file.

use std::ops::Range;

/// The key in `asset.extras` whose value is the checksum, as eight hexadecimal digits.
const KEY: &str = "anahori_seal";
/// The value of `KEY` until the checksum is computed.
pub(super) const CHECKSUM_PLACEHOLDER: &str = "00000000";

fn find_digit_range(json: &[u8]) -> Option<Range<usize>> {
    let key = format!("\"{KEY}\"");
    let start =
        json.windows(key.len()).position(|window| window == key.as_bytes())? + key.len() + ":\"".len();
    Some(start..json.len().min(start + CHECKSUM_PLACEHOLDER.len()))
}

/// Returns the checksum of the bytes of `json` outside `digit_range`.
fn compute_checksum(json: &[u8], digit_range: &Range<usize>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(json.get(..digit_range.start).unwrap_or_default());
    hasher.update(&json[digit_range.end..]);
    format!("{:08x}", hasher.finalize())
}

/// Replaces `CHECKSUM_PLACEHOLDER` in `json` with the checksum.
pub(super) fn insert_checksum(json: &mut [u8]) {
    if let Some(digit_range) = find_digit_range(json) {
        let checksum = compute_checksum(json, &digit_range);
        json[digit_range].copy_from_slice(checksum.as_bytes());
    }
}

/// Returns whether `json` has a checksum that does not match its contents.
pub(super) fn has_checksum_mismatch(json: &[u8]) -> bool {
    find_digit_range(json)
        .is_some_and(|range| json.get(range.clone()) != Some(compute_checksum(json, &range).as_bytes()))
}
