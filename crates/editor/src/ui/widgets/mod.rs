//! Reusable widgets for panels and dialogs. They do not depend on `App`.

mod buttons;
mod icons;
mod text_fields;
mod thumbnails;

pub use buttons::{CommandButtons, create_primary_button, format_shortcut, show_icon_button};
pub use icons::Icon;
pub use text_fields::{show_name_field, show_text_field};
pub use thumbnails::{get_or_upload_texture, show_thumbnail_button};
