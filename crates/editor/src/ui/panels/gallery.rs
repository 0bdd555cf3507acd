//! The seed gallery: a grid of thumbnails, one per seed.

use anahori::Measure;
use eframe::egui::{ComboBox, DragValue, ScrollArea, TextEdit, Ui, Vec2, vec2};

use crate::jobs::Gallery;
use crate::ui::text_format::format_label;
use crate::ui::widgets::{get_or_upload_texture, show_thumbnail_button};

const CARD_SIZE: Vec2 = vec2(106.0, 126.0);

/// Shows the gallery's settings and thumbnail grid. Clicking a thumbnail writes its seed to `seed`.
pub fn show_gallery(ui: &mut Ui, gallery: &mut Gallery, seed: &mut u32) {
    show_gallery_settings(gallery, ui);
    let visible_indices = match gallery.list_visible_indices() {
        Ok(visible_indices) => visible_indices,
        Err(message) => return drop(ui.colored_label(ui.visuals().warn_fg_color, message)),
    };
    ui.weak(format!(
        "{} of {} seeds{}",
        visible_indices.len(),
        gallery.entries.len(),
        if gallery.is_busy() { ", and counting" } else { "" }
    ));

    let column_count = ((ui.available_width() + 6.0) / (CARD_SIZE.x + 6.0)).max(1.0) as usize;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        CARD_SIZE.y,
        visible_indices.len().div_ceil(column_count),
        |ui, row_range| {
            for row in visible_indices.chunks(column_count).take(row_range.end).skip(row_range.start) {
                ui.horizontal(|ui| {
                    for &index in row {
                        let card = &gallery.entries[index];
                        let round_measure = |measure| (card.measures.get(measure) * 100.0).round() / 100.0;
                        let detail = gallery
                            .sort_measure
                            .map(|measure| round_measure(measure).to_string())
                            .unwrap_or_default();
                        let measure_lines: Vec<_> = Measure::ALL
                            .iter()
                            .map(|&measure| format!("{}  {}", measure.name(), round_measure(measure)))
                            .collect();
                        let title = format!("Seed {}", card.seed);
                        let texture = get_or_upload_texture(ui.ctx(), &card.thumbnail);
                        if show_thumbnail_button(
                            ui,
                            CARD_SIZE,
                            Some(texture),
                            [&title, &detail],
                            card.seed == *seed,
                        )
                        .on_hover_text(measure_lines.join("\n"))
                        .clicked()
                        {
                            *seed = card.seed;
                        }
                    }
                });
            }
        },
    );
}

/// Shows the seed range, sort order and filter of `gallery`.
fn show_gallery_settings(gallery: &mut Gallery, ui: &mut Ui) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.add(
            DragValue::new(&mut gallery.seed_count)
                .range(1..=Gallery::MAX_SEED_COUNT)
                .update_while_editing(false),
        )
        .accessible_name("Number of seeds");
        ui.label("seeds from");
        ui.add(DragValue::new(&mut gallery.first_seed).update_while_editing(false))
            .accessible_name("First seed");
    });
    ui.horizontal(|ui| {
        let format_sort_key = |sort: Option<Measure>| {
            sort.map_or("Seed order".to_owned(), |measure| format_label(measure.name()))
        };
        let combo = ComboBox::from_id_salt("sort")
            .selected_text(format_sort_key(gallery.sort_measure))
            .width(110.0)
            .height(400.0)
            .show_ui(ui, |ui| {
                for sort in [None].into_iter().chain(Measure::ALL.iter().copied().map(Some)) {
                    ui.selectable_value(&mut gallery.sort_measure, sort, format_sort_key(sort));
                }
            });
        combo.response.accessible_name("Sort by").on_hover_text("Sort by a measure, highest first");
        ui.add_enabled_ui(gallery.sort_measure.is_some(), |ui| {
            ui.checkbox(&mut gallery.is_ascending, "Lowest first")
        });
    });
    let filter_field = TextEdit::singleline(&mut gallery.filter)
        .hint_text("Filter: route>100, loops<5")
        .desired_width(f32::INFINITY);
    ui.add(filter_field).accessible_name("Filter");
}
