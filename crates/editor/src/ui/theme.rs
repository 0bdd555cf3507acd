//! The editor's colors, egui style and window icon.

use anahori::internal::MapColor;
use anahori::level::Marker;
use eframe::egui::{Color32, Context, CornerRadius, Frame, IconData, Stroke, TextStyle, Theme, Ui, vec2};

use crate::render::{get_marker_rgba, get_marker_set_rgba};

pub const ACCENT_COLOR: Color32 = Color32::from_rgb(52, 112, 214);

/// The hatch color of cells with post-edits (manual edits after generation). Hatching distinguishes edits
/// from the solid colors of water and room roles.
pub const TOUCHUP_COLOR: Color32 = Color32::from_rgb(240, 130, 30);
/// The hatch color of cells with painted generation constraints.
pub const GUIDE_COLOR: Color32 = Color32::from_rgb(170, 80, 210);
/// The hatch color of locked areas, which are preserved when the seed changes.
pub const LOCKED_AREA_COLOR: Color32 = Color32::from_rgb(60, 160, 80);

/// The background color of error messages, whose text is white.
pub const ERROR_COLOR: Color32 = Color32::from_rgb(150, 32, 40);
/// The background color of warnings, whose text is white.
pub const WARNING_COLOR: Color32 = Color32::from_rgb(104, 76, 14);

/// The outline of marker dots and color swatches.
pub const DOT_OUTLINE: Stroke = Stroke { width: 1.0, color: Color32::from_black_alpha(190) };

/// Returns the color of the marker set at `set_index`.
pub fn get_marker_set_color(set_index: usize) -> Color32 {
    convert_rgba(get_marker_set_rgba(set_index))
}

/// Returns the color of `marker`, which all views share.
pub fn get_marker_color(marker: &Marker) -> Color32 {
    convert_rgba(get_marker_rgba(marker))
}

pub fn to_color32(map_color: MapColor) -> Color32 {
    to_shaded_color32(map_color, 0.0)
}

/// Converts `map_color` to an egui color, darkened by `depth`. A `depth` of 0 leaves it unchanged.
pub fn to_shaded_color32(map_color: MapColor, depth: f32) -> Color32 {
    convert_rgba(map_color.to_shaded_rgba(depth))
}

fn convert_rgba([red, green, blue, alpha]: [u8; 4]) -> Color32 {
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// Returns the frame of a toolbar that floats over a view.
pub fn create_floating_frame(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).corner_radius(6).inner_margin(3)
}

/// Applies the editor's style to the dark and light themes of `context`.
pub fn apply_theme(context: &Context) {
    for theme in [Theme::Dark, Theme::Light] {
        context.style_mut_of(theme, |style| {
            let select_gray = |dark_theme_gray: u8, light_theme_gray: u8| {
                let gray = if theme == Theme::Dark { dark_theme_gray } else { light_theme_gray };
                Color32::from_rgb(gray, gray + 1, gray + 5)
            };
            style.spacing.item_spacing = vec2(6.0, 5.0);
            style.spacing.button_padding = vec2(7.0, 3.0);
            style.spacing.interact_size.y = 20.0;
            style.spacing.slider_rail_height = 4.0;
            style.interaction.selectable_labels = false;
            style.text_styles.entry(TextStyle::Small).and_modify(|font| font.size = 11.0);

            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill) = (select_gray(28, 243), select_gray(34, 249));
            (visuals.extreme_bg_color, visuals.faint_bg_color) = (select_gray(17, 222), select_gray(38, 233));
            visuals.text_edit_bg_color = Some(select_gray(17, 250));
            (visuals.error_fg_color, visuals.warn_fg_color) = match theme {
                Theme::Dark => (Color32::from_rgb(255, 140, 140), Color32::from_rgb(255, 200, 100)),
                Theme::Light => (ERROR_COLOR, WARNING_COLOR),
            };
            visuals.weak_text_alpha = 0.72;
            visuals.slider_trailing_fill = true;
            visuals.handle_shape = eframe::egui::style::HandleShape::Circle;
            (visuals.selection.bg_fill, visuals.selection.stroke) =
                (ACCENT_COLOR, Stroke::new(1.0, Color32::WHITE));
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.fg_stroke.color = select_gray(200, 44);
            widgets.noninteractive.bg_stroke.color = select_gray(50, 205);
            widgets.inactive.fg_stroke.color = select_gray(218, 30);
            (widgets.inactive.weak_bg_fill, widgets.inactive.bg_fill) =
                (select_gray(52, 218), select_gray(60, 208));
            for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open]
            {
                state.corner_radius = CornerRadius::same(4);
            }
        });
    }
}

/// Renders the window icon, a small maze on a rounded square.
pub fn create_window_icon() -> IconData {
    const MAZE_ROWS: [&[u8; 7]; 7] =
        [b"#######", b"#S..#G#", b"###.#.#", b"#...#.#", b"#.###.#", b"#.....#", b"#######"];
    const TILE_SIZE: usize = 18;
    const ICON_SIZE: usize = 7 * TILE_SIZE;
    let compute_pixel = |index: usize| {
        let (x, y) = (index % ICON_SIZE, index / ICON_SIZE);
        let [red, green, blue, _] = match MAZE_ROWS[y / TILE_SIZE][x / TILE_SIZE] {
            b'#' => MapColor::Wall,
            b'S' => MapColor::Start,
            b'G' => MapColor::Goal,
            _ => MapColor::Floor,
        }
        .to_rgba();
        let [dx, dy] = [x, y]
            .map(|coordinate| TILE_SIZE.saturating_sub(coordinate.min(ICON_SIZE - 1 - coordinate)) as f32);
        [red, green, blue, (255.0 * (TILE_SIZE as f32 + 1.0 - dx.hypot(dy))) as u8]
    };
    IconData {
        rgba: (0..ICON_SIZE * ICON_SIZE).flat_map(compute_pixel).collect(),
        width: ICON_SIZE as u32,
        height: ICON_SIZE as u32,
    }
}
