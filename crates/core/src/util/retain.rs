/// Retains the `candidates` that satisfy `predicate`. If none does, leaves `candidates` unchanged.
pub(crate) fn retain_if_any<T: Copy>(candidates: &mut Vec<T>, predicate: impl Fn(T) -> bool) {
    if candidates.iter().any(|&candidate| predicate(candidate)) {
        candidates.retain(|&candidate| predicate(candidate));
    }
}
