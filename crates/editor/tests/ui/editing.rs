//! Tests of the inspector, the preset picker, the seed gallery and the views.

use std::sync::Arc;

use anahori::Preset;
use anahori::config::Style;
use eframe::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Theme, TouchPhase, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::driver::{CTRL, EditorDriver};

#[test]
fn slider_drag_updates_previews_and_is_one_undo_step() {
    let mut editor = EditorDriver::open("cave");
    assert!(
        editor.has_text("66×66 tiles")
            && editor.has_text("50% floor")
            && editor.has_text("132×132 m")
            && editor.has_text("triangles")
    );
    let (slider_rect, original_preset) =
        (editor.harness.get_by_label("walk.floor slider").rect(), editor.preset().clone());
    editor.send_pointer_button(slider_rect.center(), PointerButton::Primary, true);
    let mut floor_fractions = Vec::new();
    for offset in [-30.0, -15.0, 20.0] {
        editor.harness.event(Event::PointerMoved(slider_rect.center() + vec2(offset, 0.0)));
        editor.run_until(|app| {
            app.preview_builder.scene.as_ref().expect("the scene should remain during a drag").map_data.layout
                == app.document.preset.layout
        });
        floor_fractions.push(editor.level().measures().floor_fraction);
    }
    editor.send_pointer_button(slider_rect.center() + vec2(20.0, 0.0), PointerButton::Primary, false);
    assert!(
        floor_fractions[0] < floor_fractions[1] && floor_fractions[1] < 0.5 && floor_fractions[2] > 0.5,
        "{floor_fractions:?}"
    );

    let dragged_preset = editor.preset().clone();
    editor.press_shortcut(CTRL, Key::Z);
    assert!(*editor.preset() == original_preset && !editor.app().document.history.can_undo());
    editor.press_shortcut(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!(*editor.preset(), dragged_preset);
}

#[test]
fn steps_can_be_added_reordered_disabled_and_removed() {
    let mut editor = EditorDriver::open("cave");
    let format_step_ids = |editor: &EditorDriver| {
        editor.preset().layout.steps.iter().map(|step| step.id.clone()).collect::<Vec<_>>().join(" ")
    };
    editor.select_menu_item("Add Step", "Smooth");
    editor.select_menu_item("Add Step", "Drunkard");
    editor.click_widget("Move smooth up");
    assert_eq!(format_step_ids(&editor), "smooth walk walk2");
    editor.click_widget("Remove walk2");
    editor.click_widget("Run walk");
    assert_eq!(format_step_ids(&editor), "smooth walk");
    assert!(editor.has_text("the level has no floor") && editor.app().preview_builder.scene.is_some());
    editor.click_widget("Run walk");
    assert!(!editor.has_text("the level has no floor"));
}

#[test]
fn built_in_presets_open_from_picker_with_all_controls_labeled() {
    let mut editor = EditorDriver::open("cave");
    // Every setting key contains a dot, so this query shows all settings.
    editor.enter_text("Search", ".");
    for built_in in anahori::BuiltIn::ALL {
        editor.click_widget("Presets…");
        editor.click_widget(built_in.name);
        assert_eq!(*editor.preset(), built_in.to_preset().unwrap());
    }
}

#[test]
fn gallery_sorts_filters_and_applies_seeds() {
    let mut editor = EditorDriver::open("maze");
    editor.click_widget("Seeds");
    assert!(editor.has_text("200 of 200 seeds"));
    let compute_route_length = |seed| {
        let mut preset = Preset::open("maze").unwrap();
        preset.layout.seed = seed;
        preset.generate(&Default::default()).unwrap().route.len() - 1
    };
    editor.enter_text("Filter", "route > 190, piece=1, floor>50%");
    assert!(editor.has_text(&format!(
        "{} of 200 seeds",
        (1..=200).filter(|&seed| compute_route_length(seed) > 190).count()
    )));
    editor.click_widget("Sort by");
    editor.click_widget("Route length");
    let longest_route_seed = (1..=200).rev().max_by_key(|&seed| compute_route_length(seed)).unwrap();
    assert_eq!(
        editor.app().gallery.entries[editor.app().gallery.list_visible_indices().unwrap()[0]].seed,
        longest_route_seed
    );
    editor.click_widget(&format!("Seed {longest_route_seed}"));
    assert_eq!(editor.level().seed, longest_route_seed);
}

#[test]
fn focused_text_field_suppresses_shortcuts() {
    let mut editor = EditorDriver::open("cave");
    editor.click_widget("Seeds");
    let original_preset = editor.preset().clone();
    editor.harness.get_by_label("Filter").focus();
    [Key::R, Key::W, Key::Space].into_iter().for_each(|key| editor.press_key(key));
    assert!(
        *editor.preset() == original_preset
            && editor.app().scene_view.character.is_none()
            && !editor.app().player.is_active()
    );
    editor.press_key(Key::Escape);
    editor.press_key(Key::R);
    assert_ne!(editor.level().seed, original_preset.layout.seed);
}

#[test]
fn views_orbit_zoom_and_maximize() {
    let mut editor = EditorDriver::open("cave");
    let (scene_rect, map_rect) =
        (editor.harness.get_by_label("3D view").rect(), editor.harness.get_by_label("Plan view").rect());
    let (camera, zoom) = (editor.app().scene_view.camera, editor.app().map_view.viewport.zoom);
    editor.drag_points(&[
        scene_rect.center(),
        scene_rect.center() + vec2(40.0, 0.0),
        scene_rect.center() + vec2(90.0, 20.0),
    ]);
    assert!(editor.app().scene_view.camera.yaw < camera.yaw);
    for view_rect in [scene_rect, map_rect] {
        editor.harness.hover_at(view_rect.center());
        editor.harness.event(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 2.0),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        });
        editor.wait_until_idle();
    }
    assert!(
        editor.app().scene_view.camera.distance < camera.distance
            && editor.app().map_view.viewport.zoom > zoom
    );
    editor.press_key(Key::F);
    assert_eq!(editor.app().map_view.viewport.zoom, zoom);

    editor.click_widget("Overlay");
    editor.click_widget("Distance from Start");
    assert!(editor.app().preview_builder.map_data.as_ref().unwrap().distances.get().is_some());
    editor.press_shortcut(CTRL, Key::Num1);
    assert!(!editor.has_text("3D view") && editor.harness.get_by_label("Plan view").rect().width() > 1100.0);
    editor.press_shortcut(CTRL, Key::Num3);
    assert!(!editor.has_text("Plan view") && editor.harness.get_by_label("3D view").rect().width() > 1100.0);
}

#[test]
fn minimum_size_window_shows_controls_and_help_and_stops_repainting_when_idle() {
    let mut editor = EditorDriver::open("dungeon");
    editor.harness.set_size(vec2(1024.0, 640.0));
    editor.select_menu_item("View", "Light Theme");
    assert_eq!(editor.harness.ctx.theme(), Theme::Light);
    for label in ["Export…", "Reroll", "Marker", "Wireframe", "Plan view", "3D view"] {
        assert!(
            editor
                .harness
                .ctx
                .content_rect()
                .contains_rect(editor.harness.get_all_by_label(label).next().unwrap().rect()),
            "{label}"
        );
    }
    editor.press_key(Key::F1);
    assert!(anahori_editor::Command::iter_all().all(|command| editor.has_text(command.help())));
    editor.press_key(Key::Escape);
    editor.harness.remove_cursor();
    editor.harness.run_steps(40);
    assert_eq!(
        editor.harness.output().viewport_output[&eframe::egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn oversized_level_is_reported_and_latest_build_supersedes_earlier_ones() {
    let mut editor = EditorDriver::open("maze-classic");
    editor.enter_text("grid.width", "700");
    editor.enter_text("grid.height", "700");
    assert!(editor.has_text("too many to show in 3D") && editor.has_text("1401×1401 tiles"));
    for size in [4096, 3000, 9] {
        editor.harness.state_mut().document.preset.layout.grid.width = size;
        editor.harness.step();
    }
    editor.wait_until_idle();
    assert!(!editor.has_text("too many") && editor.has_text("19×1401 tiles"));
}

#[test]
#[ignore = "requires a graphics adapter (hardware or software)"]
fn scene_view_renders_level_on_graphics_adapter() {
    let mut editor = EditorDriver::launch(
        Harness::builder().wgpu(),
        Some("maze-classic".into()),
        Arc::new(tempfile::tempdir().unwrap()),
    );
    let capture_view = |editor: &mut EditorDriver| {
        editor.wait_until_idle();
        assert!(!editor.has_text("cannot be shown"));
        let view_rect = editor.harness.get_by_label("3D view").rect();
        image::imageops::crop_imm(
            &editor.harness.render().unwrap(),
            view_rect.left() as u32,
            view_rect.top() as u32,
            view_rect.width() as u32,
            view_rect.height() as u32,
        )
        .to_image()
    };
    let compute_pixel_fraction = |image: &image::RgbaImage, predicate: fn([u8; 4]) -> bool| {
        image.pixels().filter(|pixel| predicate(pixel.0)).count() as f64 / (image.len() / 4) as f64
    };
    let is_orange = |[r, g, b, _]: [u8; 4]| r / 2 > g && b < 30;
    let is_green = |[r, g, b, _]: [u8; 4]| g > r && g / 2 > b;
    let mut previous_image = capture_view(&mut editor);
    assert!(
        compute_pixel_fraction(&previous_image, is_orange) > 0.03
            && compute_pixel_fraction(&previous_image, is_green) > 0.08
    );

    for label in ["Shadows", "Textures", "Wireframe", "Route", "Markers", "Figure", "Top View"] {
        editor.select_menu_item("View", label);
        assert!(
            std::mem::replace(&mut previous_image, capture_view(&mut editor)) != previous_image,
            "toggling {label} did not change the image"
        );
    }
    for style in [Style::Solid, Style::Organic] {
        let mesh = &mut editor.harness.state_mut().document.preset.mesh;
        (mesh.style, mesh.ceiling) = (style, true);
        assert!(
            compute_pixel_fraction(&capture_view(&mut editor), is_green) > 0.08,
            "the ceiling occludes the floor in style {style:?}"
        );
    }
}
