//! Breadth-first search over any graph.

use std::convert::Infallible;

use super::progress::{Cancelled, Progress};

/// Runs a breadth-first search from the nodes in `queue`, and appends each visited node to `queue`.
///
/// `try_visit(from, next)` is called for each edge that `list_neighbors` returns. It must track the visited
/// nodes and return `true` at most once per node.
#[inline]
pub(crate) fn run_bfs<T: Copy, Neighbors: IntoIterator<Item = T>>(
    queue: &mut Vec<T>,
    list_neighbors: impl Fn(T) -> Neighbors,
    try_visit: impl FnMut(T, T) -> bool,
) {
    let Ok(()) = run_fallible_bfs(queue, list_neighbors, try_visit, || Ok::<_, Infallible>(()));
}

/// Runs [`run_bfs`], and checks `progress` for cancellation after each node.
#[inline]
pub(crate) fn run_cancellable_bfs<T: Copy, Neighbors: IntoIterator<Item = T>>(
    queue: &mut Vec<T>,
    list_neighbors: impl Fn(T) -> Neighbors,
    try_visit: impl FnMut(T, T) -> bool,
    progress: &Progress,
) -> Result<(), Cancelled> {
    run_fallible_bfs(queue, list_neighbors, try_visit, || progress.check_cancelled())
}

#[inline]
fn run_fallible_bfs<T: Copy, Neighbors: IntoIterator<Item = T>, E>(
    queue: &mut Vec<T>,
    list_neighbors: impl Fn(T) -> Neighbors,
    mut try_visit: impl FnMut(T, T) -> bool,
    check_abort: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    let mut head_index = 0;
    while let Some(&from) = queue.get(head_index) {
        for next in list_neighbors(from) {
            if try_visit(from, next) {
                queue.push(next);
            }
        }
        head_index += 1;
        check_abort()?;
    }
    Ok(())
}
