//! Snapshot-based undo and redo.

use std::collections::VecDeque;

use anahori::Preset;

const MAX_UNDO_STEPS: usize = 500;

/// The undo and redo stacks. Each entry is a whole preset, which is cheap because clones share paint layers
/// and images.
pub struct History {
    undo_stack: VecDeque<Preset>,
    /// The preset as of the last commit, undo or redo. It excludes the changes of a drag in progress.
    committed_preset: Preset,
    redo_stack: Vec<Preset>,
}

impl History {
    pub fn new(preset: &Preset) -> Self {
        Self { undo_stack: VecDeque::new(), committed_preset: preset.clone(), redo_stack: Vec::new() }
    }

    pub fn committed_preset(&self) -> &Preset {
        &self.committed_preset
    }

    /// Pushes an undo step and clears the redo stack if `preset` differs from the last committed preset.
    pub fn commit_undo_step(&mut self, preset: &Preset) {
        if *preset != self.committed_preset {
            self.undo_stack.push_back(std::mem::replace(&mut self.committed_preset, preset.clone()));
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_STEPS));
            self.redo_stack.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Commits any pending change, then replaces `preset` with the previous snapshot, if there is one.
    pub fn undo(&mut self, preset: &mut Preset) {
        self.commit_undo_step(preset);
        if let Some(previous_preset) = self.undo_stack.pop_back() {
            self.redo_stack.push(std::mem::replace(&mut self.committed_preset, previous_preset));
            preset.clone_from(&self.committed_preset);
        }
    }

    /// Replaces `preset` with the last undone snapshot. A pending change is committed first, which clears the
    /// redo stack.
    pub fn redo(&mut self, preset: &mut Preset) {
        self.commit_undo_step(preset);
        if let Some(next_preset) = self.redo_stack.pop() {
            self.undo_stack.push_back(std::mem::replace(&mut self.committed_preset, next_preset));
            preset.clone_from(&self.committed_preset);
        }
    }
}
