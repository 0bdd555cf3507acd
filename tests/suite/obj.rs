//! Tests the `.obj` export and its sidecar files.

use crate::cli_fixture::CliFixture;

/// Returns the name of the `.mtl` file that `obj_file` references.
fn read_mtl_name(cli: &CliFixture, obj_file: &str) -> String {
    cli.read_text(obj_file).lines().find_map(|line| line.strip_prefix("mtllib ")).unwrap().to_owned()
}

/// Returns the mean sRGB color of the texture of `material`, and asserts that its diffuse color is white.
fn compute_mean_color(cli: &CliFixture, obj_file: &str, material: &str) -> [f64; 3] {
    let mtl_text = cli.read_text(&read_mtl_name(cli, obj_file));
    let entry = mtl_text.split("newmtl ").find(|entry| entry.starts_with(&format!("{material}\n"))).unwrap();
    assert!(entry.contains("\nKd 1 1 1\n"));
    let name = entry.lines().find_map(|line| line.strip_prefix("map_Kd ")).unwrap();
    let texture = image::open(cli.resolve_path(name)).unwrap().into_rgb8();
    [0, 1, 2].map(|channel| {
        texture.pixels().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / texture.pixels().len() as f64
    })
}

#[test]
fn each_surface_gets_separate_tinted_texture() {
    let cli = CliFixture::new();
    for (name, color) in [("a b.png", [200, 0, 0]), ("a_b.png", [0, 200, 0]), ("stone.jpg", [0, 0, 200])] {
        image::RgbImage::from_pixel(16, 16, color.into()).save(cli.resolve_path(name)).unwrap();
    }
    cli.run_ok("export mine --set 'floor.texture=a b.png' --set floor.color=1,1,1 --set wall.texture=a_b.png --set wall.color=1,0.5,1 --set wall_top.texture=stone.jpg --set wall_top.color=1,1,1 --set ceiling.texture=stone -o a.obj");
    // sRGB 200 is linear 0.578, and sRGB 0.5 is linear 0.214. Their product is sRGB 99.
    for (material, expected) in
        [("Floor", [200.0, 0.0, 0.0]), ("Wall", [0.0, 99.0, 0.0]), ("WallTop", [0.0, 0.0, 200.0])]
    {
        let mean_color = compute_mean_color(&cli, "a.obj", material);
        assert!(
            mean_color.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2.0),
            "{material}: {mean_color:?}"
        );
    }
    assert!(compute_mean_color(&cli, "a.obj", "Ceiling")[0] > 50.0);

    cli.run_ok("export maze --set wall.texture=none --set wall.color=0.5,0.5,1 -o a.obj");
    assert!(cli.read_text("a.mtl").contains("newmtl Wall\nKd 0.21404114 0.21404114 1\n"));
}

#[test]
fn export_overwrites_only_unmodified_generated_sidecars() {
    let cli = CliFixture::new();
    let user_files = ["castle.mtl", "castle_Wall.jpg"];
    user_files.iter().for_each(|name| cli.write_file(name, "the user's"));
    cli.run_ok("export hedge-maze -o castle.obj");
    let (files, wall_color) = (cli.list_files(), compute_mean_color(&cli, "castle.obj", "Wall"));
    assert!(wall_color[1] > 1.4 * wall_color[0] && read_mtl_name(&cli, "castle.obj") == "castle-2.mtl");

    cli.run_ok("export hedge-maze --set wall.color=1,0,0 -o castle.obj");
    assert!(cli.list_files() == files && compute_mean_color(&cli, "castle.obj", "Wall")[1] < 5.0);
    cli.write_file("castle_Floor.jpg", "repainted");
    cli.run_ok("export hedge-maze --set wall_top.texture=none -o castle.obj");
    assert!(
        cli.read_text("castle_Floor.jpg") == "repainted" && !cli.resolve_path("castle_WallTop.jpg").exists()
    );
    let edited = cli.read_text("castle-2.mtl") + "Ke 1 1 1\n";
    cli.write_file("castle-2.mtl", &edited);
    cli.run_ok("export hedge-maze -o castle.obj");
    assert!(
        cli.read_text("castle-2.mtl") == edited
            && user_files.iter().all(|name| cli.read_text(name) == "the user's")
    );
}

#[test]
fn two_exports_never_share_a_sidecar() {
    let cli = CliFixture::new();
    for _ in 0..2 {
        cli.run_ok("export maze --set wall.color=1,0,0 -o 'my level.obj'");
        cli.run_ok("export maze --set wall.color=0,0,1 -o my_level.obj");
        assert!(
            compute_mean_color(&cli, "my level.obj", "Wall")[0] > 100.0
                && compute_mean_color(&cli, "my_level.obj", "Wall")[0] < 5.0
        );
        assert_eq!(cli.list_files().len(), 2 * 5);
    }
}
