//! Thumbnail buttons and their texture cache.

use std::sync::Arc;

use eframe::egui::load::SizedTexture;
use eframe::egui::{
    Align2, Button, ColorImage, Context, FontId, Id, Image, Rect, Response, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, vec2,
};

use crate::jobs::Thumbnail;
use crate::ui::theme::ACCENT_COLOR;

/// Returns the texture of `thumbnail`, uploading it on first use. Each upload also evicts the cache entries
/// whose thumbnail has no other `Arc` reference.
pub fn get_or_upload_texture(context: &Context, thumbnail: &Arc<Thumbnail>) -> SizedTexture {
    let cache_id = Id::unique("thumbnails");
    let mut cache: Vec<(Arc<Thumbnail>, TextureHandle)> =
        context.data_mut(|data| data.remove_temp(cache_id)).unwrap_or_default();
    let index = cache
        .iter()
        .position(|(cached_thumbnail, _)| Arc::ptr_eq(cached_thumbnail, thumbnail))
        .unwrap_or_else(|| {
            cache.retain(|(cached_thumbnail, _)| Arc::strong_count(cached_thumbnail) > 1);
            let image = ColorImage::from_rgba_premultiplied(thumbnail.size, thumbnail.pixels.as_flattened());
            cache.push((thumbnail.clone(), context.load_texture("thumbnail", image, TextureOptions::LINEAR)));
            cache.len() - 1
        });
    let texture = SizedTexture::from_handle(&cache[index].1);
    context.data_mut(|data| data.insert_temp(cache_id, cache));
    texture
}

/// Shows a button with `texture` scaled to fit, above a left-aligned `title` and a right-aligned `detail`.
pub fn show_thumbnail_button(
    ui: &mut Ui,
    size: Vec2,
    texture: Option<SizedTexture>,
    [title, detail]: [&str; 2],
    is_selected: bool,
) -> Response {
    let response =
        ui.add_sized(size, Button::new("").fill(ui.visuals().faint_bg_color)).accessible_name(title);
    let inner_rect = response.rect.shrink(5.0);
    if let Some(texture) = texture {
        let image_rect = Rect::from_min_size(inner_rect.min, inner_rect.size() - vec2(0.0, 20.0));
        let size = texture.size * (image_rect.size() / texture.size).min_elem();
        Image::new(texture).paint_at(ui, Rect::from_center_size(image_rect.center(), size));
    }
    let (painter, font) = (ui.painter_at(inner_rect), FontId::proportional(12.0));
    painter.text(
        inner_rect.left_bottom(),
        Align2::LEFT_BOTTOM,
        title,
        font.clone(),
        ui.visuals().text_color(),
    );
    painter.text(
        inner_rect.right_bottom(),
        Align2::RIGHT_BOTTOM,
        detail,
        font,
        ui.visuals().weak_text_color(),
    );
    if is_selected {
        ui.painter().rect_stroke(response.rect, 4, (2.0, ACCENT_COLOR), StrokeKind::Inside);
    }
    response
}
