/// A union-find structure over `0..len`, with union by size and path splitting.
#[doc(hidden)]
pub struct DisjointSets {
    /// For each element, its parent's index, or the negated set size if it is a root.
    parents: Vec<i32>,
}

impl DisjointSets {
    /// Creates `len` singleton sets.
    pub fn new(len: usize) -> Self {
        Self { parents: vec![-1; len] }
    }

    /// Returns the root of the set that contains `item`.
    #[inline]
    pub fn find_root(&mut self, mut item: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.parents[item]) {
            if self.parents[parent] >= 0 {
                self.parents[item] = self.parents[parent];
            }
            item = parent;
        }
        item
    }

    /// Merges the sets that contain `a` and `b`. Returns `false` if they were the same set.
    #[inline]
    pub fn union(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find_root(a), self.find_root(b));
        if a == b {
            return false;
        }
        let (larger_root, smaller_root) = if self.parents[a] <= self.parents[b] { (a, b) } else { (b, a) };
        self.parents[larger_root] += self.parents[smaller_root];
        self.parents[smaller_root] = larger_root as i32;
        true
    }
}
