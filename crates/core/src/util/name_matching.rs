use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// Returns whether `a` and `b` match, ignoring case, Unicode normalization and the difference between `-`,
/// `_` and a space.
pub fn is_same_name(a: &str, b: &str) -> bool {
    // A key is compared with every name of its table, and most differ in the first letter.
    if let ([first_a, ..], [first_b, ..]) = (a.as_bytes(), b.as_bytes())
        && first_a.is_ascii_alphabetic()
        && first_b.is_ascii_alphabetic()
        && !first_a.eq_ignore_ascii_case(first_b)
    {
        return false;
    }
    if a.is_ascii() && b.is_ascii() {
        return normalize_ascii(a).eq(normalize_ascii(b));
    }
    normalize_ascii(a).canonical_caseless_match(normalize_ascii(b))
}

/// Returns a hash key for `name`. Two names have equal keys if and only if [`is_same_name`] matches them.
#[doc(hidden)]
pub fn fold_name(name: &str) -> String {
    normalize_ascii(name).nfd().default_case_fold().nfd().collect()
}

/// Returns the characters of `name`, trimmed, with ASCII letters in lowercase and `_` for `-` and a space.
#[doc(hidden)]
pub fn normalize_ascii(name: &str) -> impl Iterator<Item = char> {
    name.trim().chars().map(|c| if matches!(c, '-' | ' ') { '_' } else { c.to_ascii_lowercase() })
}

/// Returns the element of `candidates` that is most similar to `query` by Jaro-Winkler similarity.
pub fn find_most_similar<'a>(query: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let query: String = query.chars().take(64).collect::<String>().to_lowercase();
    let compute_similarity = |name: &str| strsim::jaro_winkler(&query, &name.to_lowercase());
    candidates.into_iter().max_by(|a, b| compute_similarity(a).total_cmp(&compute_similarity(b)))
}
