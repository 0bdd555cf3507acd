//! Collects warnings about the glTF features that the importer drops or approximates.

use std::collections::BTreeSet;

/// The maximum number of dropped features, and of other warnings, that are listed for one asset.
const MAX_LISTED_COUNT: usize = 24;

#[derive(Default)]
pub(super) struct ImportWarnings {
    dropped_features: BTreeSet<String>,
    messages: BTreeSet<String>,
}

impl ImportWarnings {
    /// Records that the import dropped `feature`, a noun phrase that may contain text from the file.
    pub fn add_dropped_feature(&mut self, feature: &str) {
        self.dropped_features.insert(format!("{feature:.80}").replace(char::is_control, " "));
    }

    pub fn add_message(&mut self, message: String) {
        self.messages.insert(message);
    }

    /// Returns one warning that lists the dropped features, and then the other messages.
    pub fn into_list(self) -> Vec<String> {
        let features = truncate_list(self.dropped_features, "other features");
        let dropped = (!features.is_empty()).then(|| format!("dropped on import: {}", features.join(", ")));
        dropped.into_iter().chain(truncate_list(self.messages, "more warnings")).collect()
    }
}

fn truncate_list(items: BTreeSet<String>, remainder_noun: &str) -> Vec<String> {
    let remainder = (items.len() > MAX_LISTED_COUNT)
        .then(|| format!("{} {remainder_noun}", items.len() - MAX_LISTED_COUNT));
    items.into_iter().take(MAX_LISTED_COUNT).chain(remainder).collect()
}
