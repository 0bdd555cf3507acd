//! Tests the settings for floor heights, ceiling heights and stairs.

use anahori::{CellPos, Preset, Progress, Warning};
use glam::DVec2;
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::level_fixtures::{
    build_level_and_model, collect_triangles, create_two_room_preset, open_preset, raycast_cell,
};
use crate::oracle::TriangleList;
use crate::support::{create_preset, export_json, generate_level, list_details, with_settings};
use crate::terrain::assert_walkable;

#[test]
fn lowered_tall_room_has_corridor_stairs_and_an_entrance_lintel() {
    let preset = create_two_room_preset("mesh.ceiling=true Hall.floor=-2.5 Hall.ceiling=7");
    assert_eq!(raycast_cell(&preset, [5, 5]), [-3.0, 0.0, 3.0, 3.5]);
    assert_eq!(raycast_cell(&preset, [25, 5]), [-3.0, -2.5, 4.5, 5.0]);
    assert_eq!(raycast_cell(&preset, [19, 5])[1..3], [-2.5, 0.5]);

    let level_json = export_json(&preset);
    let expected_stairs =
        json!([{ "tiles": [[15, 6], [16, 6]], "up": [-1, 0, 0], "foot": -2.5, "head": 0.0 }]);
    assert_eq!(level_json["storeys"][0]["stairs"], expected_stairs);
    assert_eq!(
        level_json["storeys"][0]["heights"][6].as_array().unwrap()[14..18],
        [0.0, -0.63, -1.88, -2.5].map(Value::from)
    );
    assert_eq!(
        (&level_json["goal"]["world"][1], &level_json["rooms"][1]["height_m"]),
        (&json!(-2.5), &json!(7.0))
    );
    assert_eq!(
        (&level_json["measures"]["stairs"], &level_json["measures"]["descent_m"]),
        (&json!(1.0), &json!(2.5))
    );
}

#[test]
fn floor_height_is_clamped_to_available_stair_rise() {
    let preset = create_two_room_preset("Hall.floor=-20 height.slope=5");
    let (level, model) = build_level_and_model(&preset);
    assert_walkable(&preset, &level, &model, 5.0);
    // Stairs can be 14 m long in the corridor, and extend up to 20 m into each room.
    let floor = level.get_floor_height(CellPos::new(25, 0));
    assert!((-54.0 * 0.0875..=-14.0 * 0.087).contains(&floor), "{floor}");
}

#[test]
fn center_features_have_expected_height_and_stair_count() {
    for (center_feature, expected_height, expected_stair_count) in
        [("dais", 1.2, 4), ("sunken", -1.2, 4), ("pit", -1.2, 1)]
    {
        let preset = create_two_room_preset(&format!(
            "mesh.ceiling=true Hall.ceiling=5 Hall.middle={center_feature} Hall.middle_height=1.2"
        ));
        assert_eq!(raycast_cell(&preset, [25, 5])[1..3], [expected_height, 5.0], "{center_feature}");
        assert_eq!(raycast_cell(&preset, [21, 1])[1..3], [0.0, 5.0], "{center_feature}");
        assert_eq!(generate_level(&preset).measures().stair_count, expected_stair_count, "{center_feature}");
    }
}

#[test]
fn descent_is_reached_with_doors_in_every_corridor() {
    for seed in 1..=10 {
        let level =
            generate_level(&open_preset("fortress", &format!("seed={seed} height.descent=6 doors.share=1")));
        assert_eq!(level.measures().descent_m, 6.0, "seed {seed}");
    }
}

#[test]
fn room_floors_and_ceilings_are_sampled_from_their_ranges() {
    let settings = "mesh.ceiling=true height.room_floor_min=-2 height.room_floor_max=1 height.room_ceiling_min=4 height.room_ceiling_max=6";
    let (mut floors, mut ceilings) = (Vec::new(), Vec::new());
    for seed in 0..8 {
        for room in export_json(&open_preset("dungeon", &format!("seed={seed} {settings}")))["rooms"]
            .as_array()
            .unwrap()
        {
            floors.push(room["world"][1].as_f64().unwrap());
            ceilings.push(room["height_m"].as_f64().unwrap());
        }
    }
    assert!(
        floors.iter().all(|floor| (-2.0..=1.0).contains(floor))
            && [-2.0, -1.0, 0.0, 1.0].iter().all(|floor| floors.contains(floor))
    );
    assert!(
        ceilings.iter().all(|ceiling| (4.0..=6.0).contains(ceiling))
            && [4.0, 5.0, 6.0].iter().all(|ceiling| ceilings.contains(ceiling))
    );
}

#[test]
fn requested_descent_is_reached_or_reported() {
    for name in ["cave", "maze", "dungeon", "cavern"] {
        for (seed, descent) in (0..20).zip([5.0, -3.5].into_iter().cycle()) {
            let level = generate_level(&open_preset(
                name,
                &format!("seed={seed} height.descent={descent} height.rolling=0.5"),
            ));
            let is_descent_reduced = matches!(level.warnings[..], [Warning::DescentReduced { .. }]);
            assert!(level.get_floor_height(level.start.position) == 0.0, "{name} {seed}");
            assert!(
                is_descent_reduced != (level.measures().descent_m / descent >= 0.9),
                "{name} {seed}: {}",
                level.measures().descent_m
            );
            assert!(!is_descent_reduced || name == "cavern", "{name} {seed}");
        }
    }
    for name in ["cavern", "crypt", "abyss"] {
        let level = generate_level(&open_preset(name, "height.descent=200"));
        assert!(level.warnings[0].to_string().contains("space for only"), "{name}");
    }
}

#[test]
fn painted_heights_apply_in_both_styles_and_round_trip() {
    for style in ["solid", "organic"] {
        let mut preset = create_two_room_preset(&format!("mesh.style={style} mesh.roughness=0"));
        preset.set("paint.heights", "23,4 1.5 1.5 - 1.5\n 23 , 5  1.5 1.50").unwrap();
        let (level, model) = build_level_and_model(&preset);
        assert_walkable(&preset, &level, &model, 35.0);
        assert!(
            level.warnings.is_empty()
                && [[23, 4], [26, 4], [24, 5]].iter().all(|&cell| raycast_cell(&preset, cell)[1] == 1.5)
        );
        assert_eq!(raycast_cell(&preset, [5, 5])[1], 0.0);
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);

        preset.layout.constraints.heights.set(CellPos::new(1, 5), Some(200.0));
        assert!(
            matches!(generate_level(&preset).warnings[..], [Warning::PaintedHeightClamped { .. }]),
            "{style}"
        );
    }
    for invalid_value in ["1,1 high", "1,1 1,5", "1,1 NaN", "1,1 251", "8192,1 1 1", "1 1"] {
        assert!(
            Preset::default()
                .set("paint.heights", invalid_value)
                .unwrap_err()
                .to_string()
                .contains("x,y 1.5"),
            "{invalid_value}"
        );
    }
}

#[test]
fn steps_lie_on_their_ramp_and_do_not_collide() {
    let (_, model) = build_level_and_model(&create_two_room_preset("Hall.floor=-2.5"));
    assert_eq!(list_details(&model).into_iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Steps_0_0"]);
    let (steps, shell) =
        (collect_triangles(list_details(&model)[0].1.primitives.iter()), TriangleList::from_model(&model));
    for sample_index in 0..40 {
        let position = DVec2::new(-2.97 + f64::from(sample_index) / 10.0, 0.3);
        let height_above_ramp = steps.raycast_heights(position)[0] - shell.raycast_heights(position)[1];
        assert!((0.0..=0.2).contains(&height_above_ramp), "{height_above_ramp} at {position}");
    }
    assert!(
        list_details(
            &build_level_and_model(&create_two_room_preset("Hall.floor=-2.5 height.stairs=ramps")).1
        )
        .is_empty()
    );
}

#[test]
fn each_open_side_of_a_ramp_has_a_stringer_that_collides() {
    let (level, model) =
        build_level_and_model(&create_two_room_preset("Hall.middle=dais height.stairs=ramps"));
    assert_eq!(
        list_details(&model).into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["Stringers_0_0-col"]
    );
    let (stringers, shell) =
        (collect_triangles(list_details(&model)[0].1.primitives.iter()), TriangleList::from_model(&model));
    for flight in level.heights().unwrap().flights() {
        let [min, max] = flight
            .compute_bounds(&level.metrics)
            .map(|corner| DVec2::from(corner) - DVec2::from(level.metrics.size()) / 2.0);
        let slope_axis = DVec2::from(flight.up.to_offset().map(f64::from)).abs();
        for position in [min + 0.05 + slope_axis * 0.3, max - 0.05 - slope_axis * 0.3] {
            assert!(
                (stringers.raycast_heights(position)[0] - shell.raycast_heights(position)[1] - 0.6).abs()
                    < 1e-3
            );
        }
        assert!(stringers.raycast_heights(min.midpoint(max)).is_empty());
    }
    // Each stringer is five quads, which all face away from its centroid.
    for faces in stringers.0.chunks(10) {
        let centroid = faces.as_flattened().iter().sum::<glam::DVec3>() / 30.0;
        assert!(faces.iter().all(|&[a, b, c]| (b - a).cross(c - a).dot(a - centroid) > 0.0));
    }
}

#[test]
fn style_incompatible_with_heights_returns_an_error() {
    let boxes = create_preset(&["maze"], "mesh.style=boxes height.descent=3");
    let error = boxes.model(&generate_level(&boxes), &Progress::default()).unwrap_err().to_string();
    assert!(error.contains("mesh.style") && error.contains("only flat levels"), "{error}");
    let organic = with_settings(boxes.clone(), "mesh.style=organic");
    assert!(
        organic
            .model(&generate_level(&boxes), &Progress::default())
            .unwrap_err()
            .to_string()
            .contains("generate it again")
    );
}

#[test]
fn png_svg_and_obj_show_heights_stairs_and_water() {
    let (cli, preset) =
        (CliFixture::new(), create_two_room_preset("Hall.floor=-2.5 Hall.middle=pit Hall.flooded=true"));
    cli.write_file("a.toml", preset.to_toml());
    let png = image::load_from_memory(&cli.export_bytes("a.toml", "png")).unwrap().into_rgba8();
    let pixels_per_tile = png.width() / 33;
    let list_tile_colors = |[x, y]: [u32; 2]| {
        let pixels = (0..pixels_per_tile).map(|x_offset| {
            png[((x + 1) * pixels_per_tile + x_offset, (y + 1) * pixels_per_tile + pixels_per_tile / 2)].0
        });
        pixels.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    let ([upper_color], [lower_color], [water_color]) =
        (&list_tile_colors([12, 5])[..], &list_tile_colors([18, 5])[..], &list_tile_colors([25, 5])[..])
    else {
        panic!("each of the three flat tiles must have exactly one color")
    };
    assert!(
        upper_color[0] > lower_color[0] + 30
            && water_color[2] > water_color[0] + 50
            && list_tile_colors([14, 5]).len() == 2
    );

    let svg = String::from_utf8(cli.export_bytes("a.toml", "svg")).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    for id in ["water", "ledges", "stairs"] {
        assert!(
            svg.descendants()
                .any(|node| node.attribute("id") == Some(id) && node.attribute("d").unwrap().contains('M'))
        );
    }
    let obj = String::from_utf8(cli.export_bytes("a.toml", "obj")).unwrap();
    assert!(
        obj.contains("o Steps_0_0")
            && obj.contains("usemtl Water")
            && cli.read_text("exported.mtl").contains("newmtl Water")
    );
}
