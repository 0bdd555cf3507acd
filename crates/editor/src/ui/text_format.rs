//! Formats numbers and preset keys for display.

/// Formats `count` with commas as thousands separators.
pub fn format_thousands(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", format_thousands(count / 1000), count % 1000)
    }
}

/// Converts the preset key or value `name` to a label: `center_bias` becomes "Center bias".
pub fn format_label(name: &str) -> String {
    let mut label = name.replace(['_', '-'], " ");
    if let Some(first_letter) = label.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    label
}

/// Formats `count` followed by `noun`, pluralized as needed: "1 room", "2,000 branches".
pub fn format_count(count: usize, noun: &str) -> String {
    let plural_suffix = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{plural_suffix}", format_thousands(count as u64))
}
