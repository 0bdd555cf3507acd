//! Tests user-supplied images as shape masks and as textures.

use anahori::{CellPos, Preset, Progress};
use image::{DynamicImage, ImageEncoder};

use crate::cli_fixture::CliFixture;
use crate::support::{create_preset, generate_level, with_settings};

#[test]
fn common_image_encodings_load_as_masks_and_textures() {
    let cli = CliFixture::new();
    // Draws an L shape with an aspect ratio of 2:1.
    let draw_l_shape = |scale: u32, foreground: [u8; 4], background: [u8; 4]| {
        DynamicImage::from(image::RgbaImage::from_fn(16 * scale, 8 * scale, |x, y| {
            if x < 4 * scale || y >= 6 * scale { foreground } else { background }.into()
        }))
    };
    let base_image = draw_l_shape(8, [0, 0, 0, 255], [255; 4]);
    let pngs = [
        base_image.clone(),
        base_image.to_luma8().into(),
        base_image.to_rgb16().into(),
        draw_l_shape(8, [0, 0, 0, 255], [0; 4]),
        draw_l_shape(8, [255; 4], [0; 4]),
        draw_l_shape(8, [250, 200, 0, 255], [255; 4]),
        draw_l_shape(300, [0, 0, 0, 255], [255; 4]),
    ];
    let mut names = vec!["turned.JPG".to_owned(), "paletted.png".to_owned()];
    for (index, png) in pngs.iter().enumerate() {
        names.push(format!("{index}.png"));
        png.save(cli.resolve_path(&names[index + 2])).unwrap();
    }
    let mut jpeg =
        image::codecs::jpeg::JpegEncoder::new(std::fs::File::create(cli.resolve_path(&names[0])).unwrap());
    // EXIF data with a clockwise rotation, followed by private metadata.
    jpeg.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0secret".to_vec())
        .unwrap();
    jpeg.encode_image(&base_image.rotate270().to_rgb8()).unwrap();
    let mut paletted =
        png::Encoder::new(std::fs::File::create(cli.resolve_path(&names[1])).unwrap(), 128, 64);
    paletted.set_color(png::ColorType::Indexed);
    paletted.set_palette(&[255, 255, 255, 0, 0, 0][..]);
    paletted
        .write_header()
        .unwrap()
        .write_image_data(&base_image.to_luma8().iter().map(|&luma| u8::from(luma == 0)).collect::<Vec<_>>())
        .unwrap();

    for name in &names {
        let mut preset =
            crate::support::create_preset(&["walk"], "grid.width=16 grid.height=16 walk.floor=1");
        ["shape.image", "wall.texture"]
            .into_iter()
            .for_each(|key| preset.set(key, cli.resolve_path(name).to_str().unwrap()).unwrap());
        let grid = preset.generate(&Progress::default()).unwrap().grid().clone();
        assert!(
            (0..256).all(|index| grid.is_floor_cell(anahori::CellPos::new(index % 16, index / 16))
                == ((4..12).contains(&(index / 16)) && (index % 16 < 4 || index / 16 >= 10))),
            "{name}"
        );
        let texture = &preset.materials.images[name];
        assert!(
            texture.size[0] == 2 * texture.size[1]
                && texture.size[0] <= 4096
                && !texture.bytes.windows(6).any(|window| window == b"secret")
        );
        // PNG is also an export format, so only a PNG input can be overwritten by an export.
        if name.ends_with(".png") {
            let error = preset.export(&cli.resolve_path(name), &Progress::default()).unwrap_err();
            assert!(error.to_string().contains("uses this file"), "{error}");
        }
    }
}

/// Draws a disc whose diameter is 0.75 × `side`, with a thin ring of the color `edge`.
fn draw_disc(side: u32, inside: [u8; 4], edge: [u8; 4], outside: [u8; 4]) -> image::RgbaImage {
    image::RgbaImage::from_fn(side, side, |x, y| {
        let [x, y] = [x, y].map(|coordinate| (f64::from(coordinate) + 0.5) / f64::from(side) - 0.5);
        match x.hypot(y) {
            ..0.374 => inside,
            ..0.376 => edge,
            _ => outside,
        }
        .into()
    })
}

#[test]
fn mask_uses_foreground_unless_invert_is_set() {
    let cli = CliFixture::new();
    let (black, white, transparent) = ([0, 0, 0, 255], [255; 4], [0; 4]);
    let measure_mask = |settings: &str| {
        let settings =
            settings.replace("PICTURE", &format!("shape.image={}", cli.resolve_path("a.png").display()));
        let preset =
            with_settings(create_preset(&["walk"], "grid.width=40 grid.height=40 walk.floor=1"), &settings);
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
        let level = generate_level(&preset);
        (level.grid().is_floor_cell(CellPos::new(20, 20)), level.measures().floor_cell_count)
    };
    let images = [
        draw_disc(2048, white, white, transparent),
        draw_disc(500, white, [0, 0, 0, 90], transparent),
        draw_disc(1500, black, black, transparent),
        draw_disc(96, black, black, white),
        draw_disc(96, white, white, black),
    ];
    for (index, mask_image) in images.iter().enumerate() {
        mask_image.save(cli.resolve_path("a.png")).unwrap();
        // The expected area is that of a disc with a radius of 15 cells.
        let (is_center_floor, floor_count) = measure_mask("PICTURE");
        assert!(
            is_center_floor && floor_count.abs_diff(707) < 30,
            "image {index}: {floor_count} floor cells"
        );
    }
    assert!(measure_mask("PICTURE shape.invert=true").0 && measure_mask("shape.invert=true PICTURE").0);
    assert!(!measure_mask("PICTURE shape.invert=false").0 && !measure_mask("shape.invert=false PICTURE").0);
}

#[test]
fn jpeg_round_trip_preserves_pixels_and_strips_metadata() {
    let cli = CliFixture::new();
    let photo = image::RgbImage::from_fn(64, 48, |x, y| [(x * y) as u8, (7 * x) as u8, (x ^ y) as u8].into());
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 70);
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\0\0\0\0\0\0secret".to_vec()).unwrap();
    encoder.encode_image(&photo).unwrap();
    let pixels = image::load_from_memory(&bytes).unwrap();
    bytes.splice(2..2, *b"\xff\xfe\0\x08secret");
    bytes.extend(b"secret, after the end");
    cli.write_file("photo.jpg", bytes);

    let glb = cli.export_bytes("maze --set wall.texture=photo.jpg", "glb");
    let other_cli = CliFixture::new();
    other_cli.write_file("a.glb", &glb);
    other_cli.run_ok("export a.glb -o a.toml");
    assert!(
        other_cli.export_bytes("a.toml", "glb") == glb && !glb.windows(6).any(|window| window == b"secret")
    );
    assert!(image::open(other_cli.resolve_path("photo.jpg")).unwrap() == pixels);
}
