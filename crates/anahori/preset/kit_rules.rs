//! Merges a preset's prop rules with those of its kit and its marker sets.

use anahori_core::Marker;
use anahori_core::params::{MarkerName, is_same_name};
use anahori_mesh::{PropConfig, PropRule, PropSet, Socket};

use super::document::Preset;
use super::kit::Kit;
use super::list::TableArray;

impl Preset {
    /// Returns all prop rules in priority order: the preset's own rules, the rules from its kit file, and one
    /// rule for each marker set that has a model or a light.
    pub(crate) fn collect_prop_rules(&self) -> PropConfig {
        let marker_sets = self.layout.markers.iter().filter(|set| set.rule.appearance.is_set());
        let marker_rules = marker_sets.map(|set| PropSet {
            name: set.name.clone(),
            rule: PropRule {
                on: Socket::Markers,
                marker: MarkerName(set.name.clone()),
                appearance: set.rule.appearance.clone(),
                ..PropRule::default()
            },
        });
        let mut prop_rules = self.with_kit_inlined().prop_config;
        prop_rules.props.extend(marker_rules);
        prop_rules
    }

    /// Iterates over the rules loaded from `kit.file`, or over the rules with `from_kit` set if `kit.file` is
    /// empty. A rule is skipped if it targets a marker set that has its own model or light.
    fn iter_active_kit_rules(&self) -> impl Iterator<Item = PropSet> {
        let is_overridden = |rule: &PropRule| {
            let mut marker_sets = self.layout.markers.iter().filter(|set| set.rule.appearance.is_set());
            rule.on == Socket::Markers && marker_sets.any(|set| is_same_name(&set.name, &rule.marker.0))
        };
        let has_kit_file = !self.kit.settings.file.0.is_empty();
        let embedded_rules =
            self.prop_config.props.iter().filter(move |set| !has_kit_file && set.rule.from_kit);
        self.resolve_kit_rules().chain(embedded_rules.cloned()).filter(move |set| !is_overridden(&set.rule))
    }

    /// Returns the rules loaded from `kit.file`. Ids in their `marker` and `role` fields are replaced with
    /// the corresponding names.
    pub(super) fn resolve_kit_rules(&self) -> impl Iterator<Item = PropSet> {
        self.kit.rules.iter().cloned().map(|mut set| {
            // A rule with `marker = "Key"` targets the keys of locked doors, even if a renamed marker set has
            // that id.
            if !(self.layout.has_locks() && is_same_name(&set.rule.marker.0, Marker::KEY)) {
                self.resolve_kit_reference(TableArray::Markers, &mut set.rule.marker.0);
            }
            self.resolve_kit_reference(TableArray::Roles, &mut set.rule.role.0);
            set
        })
    }

    /// If `reference` is the id of a table in `list`, replaces it with that table's name. It is unchanged if
    /// it already matches a name, because kit files store names.
    fn resolve_kit_reference(&self, list: TableArray, reference: &mut String) {
        let names = self.list_names(list);
        if !names.iter().any(|name| is_same_name(name, reference))
            && let Some(index) = self.list_ids(list).iter().position(|id| is_same_name(id, reference))
        {
            names[index].clone_into(reference);
        }
    }

    /// Returns an equivalent preset with no kit, in which the kit's rules are ordinary, editable rules.
    #[doc(hidden)]
    pub fn with_kit_inlined(&self) -> Self {
        let mut preset = self.with_kit_embedded();
        preset.prop_config.props.iter_mut().for_each(|set| set.rule.from_kit = false);
        preset
    }

    /// Returns an equivalent preset with no `kit.file`. The kit's rules are appended to `prop_config.props`
    /// with `from_kit` set.
    pub(super) fn with_kit_embedded(&self) -> Self {
        let mut preset = Self { kit: Kit::default(), ..self.clone() };
        preset.prop_config.props.retain(|set| !set.rule.from_kit);
        for set in self.iter_active_kit_rules() {
            let name = preset.find_unused_name(TableArray::Props, &set.name);
            preset.prop_config.props.push(PropSet { name, rule: PropRule { from_kit: true, ..set.rule } });
        }
        preset.remove_unused_assets();
        preset
    }
}
