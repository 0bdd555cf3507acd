//! The heads-up display of the 3D view: messages, banners and the minimap.

use anahori::internal::{MapColor, MapRasterizer};
use eframe::egui::{
    self, Align, Align2, Color32, ColorImage, FontId, Frame, Layout, Rect, RichText, Shape, TextureHandle,
    TextureOptions, Ui, UiBuilder, pos2, vec2,
};

use crate::render::CharacterController;
use crate::ui::theme::{DOT_OUTLINE, get_marker_color, to_color32, to_shaded_color32};

/// The width and height of the minimap, in points.
const MINIMAP_SIZE: f32 = 200.0;
/// The number of cells across the minimap.
const MINIMAP_CELL_COUNT: f64 = 22.0;

pub(super) fn show_message(ui: &mut Ui, text: &str) {
    ui.put(ui.max_rect().shrink(24.0), egui::Label::new(text));
}

pub(super) fn show_walk_hud(ui: &mut Ui, character: &CharacterController) {
    let view_rect = ui.max_rect();
    let mut show_banner = |center_y: f32, text: RichText| {
        let ui_builder = UiBuilder::new()
            .max_rect(Rect::from_center_size(pos2(view_rect.center().x, center_y), vec2(560.0, 60.0)))
            .layout(Layout::top_down(Align::Center));
        Frame::new()
            .fill(Color32::from_black_alpha(170))
            .corner_radius(8)
            .inner_margin(8)
            .show(&mut ui.new_child(ui_builder), |ui| ui.label(text.color(Color32::WHITE)));
    };
    show_banner(
        view_rect.bottom() - 20.0,
        "WASD to walk   ·   mouse to look   ·   Shift to run   ·   Space to jump   ·   Esc to leave".into(),
    );
    if let Some(meters) = character.distance_walked_to_goal {
        show_banner(
            view_rect.top() + 70.0,
            RichText::new(format!("Goal reached, after {meters:.0} m")).size(24.0),
        );
    }
    let (has_key, center_y) = (&character.gameplay.has_key, view_rect.top() + 46.0);
    if let Some(lock_index) = character.gameplay.blocking_lock_index {
        show_banner(
            view_rect.center().y + 90.0,
            RichText::new(format!("Locked: find key {}", lock_index + 1)).size(20.0),
        );
    }
    if !has_key.is_empty() && character.distance_walked_to_goal.is_none() {
        show_banner(
            center_y,
            format!(
                "Keys found: {} of {}",
                has_key.iter().filter(|&&is_collected| is_collected).count(),
                has_key.len()
            )
            .into(),
        );
    }
    draw_minimap(
        ui,
        character,
        Rect::from_min_size(
            view_rect.right_top() + vec2(-MINIMAP_SIZE - 16.0, 16.0),
            egui::Vec2::splat(MINIMAP_SIZE),
        ),
    );
}

fn draw_minimap(ui: &Ui, character: &CharacterController, rect: Rect) {
    let (level, map_position) = (&character.scene.map_data.level, character.get_map_position());
    let extent_meters = MINIMAP_CELL_COUNT * level.metrics.cell_spacing();
    let rasterizer = MapRasterizer::new(
        &level.metrics,
        map_position.map(|meters| meters - extent_meters / 2.0),
        extent_meters / f64::from(MINIMAP_SIZE),
        [MINIMAP_SIZE as usize; 2],
    );
    // Markers are drawn afterward as colored dots, so their tiles get the floor color.
    let get_tile_color = |map_color, depth| {
        to_shaded_color32(if map_color == MapColor::Marker { MapColor::Floor } else { map_color }, depth)
    };
    let image = ColorImage::new(
        rasterizer.size(),
        rasterizer.render_storey(level, character.get_storey(), get_tile_color),
    );
    // The handle is stored until the next frame, because dropping it would free the texture before it is
    // painted.
    let texture: TextureHandle = ui.ctx().load_texture("minimap", image, TextureOptions::NEAREST);
    let painter = ui.painter();
    painter.rect_filled(rect.expand(4.0), 6, Color32::from_black_alpha(190));
    painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    ui.data_mut(|data| data.insert_temp(egui::Id::unique("minimap"), texture));

    let get_cell_offset = |cell| {
        let [x, y] = level.metrics.get_cell_center(cell);
        vec2((x - map_position[0]) as f32, (y - map_position[1]) as f32) * MINIMAP_SIZE / extent_meters as f32
    };
    for marker in level.markers.iter().filter(|marker| marker.storey == character.get_storey()) {
        let center = rect.center() + get_cell_offset(marker.cell);
        if rect.shrink(3.0).contains(center) {
            painter.circle(center, 3.0, get_marker_color(marker), DOT_OUTLINE);
        }
    }

    if level.storeys.len() > 1 {
        let label_rect =
            Rect::from_min_size(rect.left_bottom() + vec2(-4.0, 8.0), vec2(MINIMAP_SIZE + 8.0, 20.0));
        let text = format!(
            "Storey {} of {}. Goal is on {}",
            character.get_storey() + 1,
            level.storeys.len(),
            level.goal.storey + 1
        );
        painter.rect_filled(label_rect, 6, Color32::from_black_alpha(190));
        painter.text(
            label_rect.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(12.0),
            Color32::WHITE,
        );
    }

    // Goal is clamped to the minimap's edge. If it is on another storey, the route's last cell on this storey
    // is shown instead.
    let last_route_location = level.route.iter().rfind(|location| location.storey == character.get_storey());
    let offset = get_cell_offset(last_route_location.unwrap_or(&level.goal).position);
    painter.circle(
        rect.center() + offset / (offset.abs().max_elem() / (MINIMAP_SIZE / 2.0)).max(1.0),
        5.0,
        to_color32(MapColor::Goal),
        (1.5, Color32::WHITE),
    );
    let heading = vec2(character.get_heading().x, character.get_heading().y);
    let arrow =
        [heading * 9.0, heading.rot90() * 5.0 - heading * 5.0, -heading.rot90() * 5.0 - heading * 5.0]
            .map(|corner| rect.center() + corner);
    painter.add(Shape::convex_polygon(arrow.into(), to_color32(MapColor::Route), (1.0, Color32::WHITE)));
}
