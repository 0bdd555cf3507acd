"""Installs and tests the extension. Usage: python blender_link.py ANAHORI ARCHIVE"""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import bpy

cli_path, archive_path = sys.argv[1:]
level_path = str(Path("level.glb").absolute())

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.extensions.package_install_files(
    filepath=archive_path, repo="user_default", enable_on_install=True
)
extension = importlib.import_module("bl_ext.user_default.anahori_link")
assert bpy.app.timers.is_registered(extension.reload_changed_levels)


def export_level(preset, *arguments):
    """Exports `preset`. `dungeon` has no props, lights or trim unless `arguments` enable them."""
    overrides = ["Torch.model=none", "Torch.light=false", "Treasure.model=none", "mesh.skirting=0"]
    set_options = [
        token for override in overrides for token in ("--set", override) if preset == "dungeon"
    ]
    subprocess.run(
        [cli_path, "export", preset, *set_options, *arguments, "-o", level_path], check=True
    )


def list_mesh_objects():
    return [obj for obj in bpy.data.objects if obj.type == "MESH"]


def import_fresh_dungeon():
    """Clears the .blend data and imports `dungeon`. Returns its root and its only chunk."""
    collections = (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images)
    bpy.data.batch_remove([datablock for collection in collections for datablock in collection])
    export_level("dungeon")
    assert bpy.ops.import_scene.anahori(filepath=level_path) == {"FINISHED"}
    return bpy.data.objects["Level"], bpy.data.objects["Geometry_0_0-col"]


def export_and_reload(root, seed, *arguments):
    """Exports `dungeon` with `seed` and `arguments`, and asserts that `root` reloads it."""
    old_start_position = bpy.data.objects["Start"].location.copy()
    export_level("dungeon", "--seed", str(seed), *arguments)
    extension.reload_changed_levels()
    assert not root["anahori_error"], root["anahori_error"]
    assert bpy.data.objects["Start"].location != old_start_position


def test_import_welds_and_reload_reuses_objects():
    root, chunk = import_fresh_dungeon()
    assert len(chunk.data.edges) * 2 == len(chunk.data.polygons) * 3, "the chunk has boundary edges"
    for face in chunk.data.polygons:
        assert chunk.data.corner_normals[face.loop_start].vector.dot(face.normal) > 0.999
    root.location, chunk.scale = (5, 6, 7), (1, 1, 2)
    chunk.modifiers.new("UserBevel", "BEVEL")
    chunk.material_slots["Wall"].material = bpy.data.materials.new("Marble")
    bpy.data.materials["WallTop"]["edited"] = True
    user_object = bpy.data.objects.new("Chest", None)
    bpy.context.collection.objects.link(user_object)
    user_object.parent = bpy.data.objects["Treasure_001"]

    for arguments in (
        ["--seed", "2"],
        ["--size", "140x44", "--set", "floor.color=#ff0000", "--set", "floor.texture=grass"],
        ["--set", "Treasure.count=0"],
    ):
        old_state = (len(chunk.data.polygons), bpy.data.objects["Start"].location.copy())
        export_level("dungeon", *arguments)
        extension.reload_changed_levels()
        assert not root["anahori_error"], root["anahori_error"]
        assert old_state != (len(chunk.data.polygons), bpy.data.objects["Start"].location)
        assert (
            len(list_mesh_objects()) == len(bpy.data.meshes) == (2 if "--size" in arguments else 1)
        )
        assert ("grass" in bpy.data.images) == ("--size" in arguments)
        for obj in list_mesh_objects():
            assert [slot.name for slot in obj.material_slots] == ["Floor", "Marble", "WallTop"]
            assert obj.modifiers.keys() == ["UserBevel"] and obj.scale[:] == (1, 1, 2)
        collections = (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images)
        names = [datablock.name for collection in collections for datablock in collection]
        assert [name for name in names if ".0" in name] == []
        assert root.location[:] == (5, 6, 7) and bpy.data.materials["WallTop"]["edited"]
    assert user_object.parent == root and "Treasure_001" not in bpy.data.objects

    Path(level_path).write_bytes(b"not a level")
    extension.reload_changed_levels()
    assert root["anahori_error"] and len(chunk.data.polygons) > 0
    export_level("maze-classic")
    extension.reload_changed_levels()
    assert len(chunk.data.vertices) == 8 * 579, "expected 579 separate boxes of 8 vertices"


def test_reload_handles_remapped_and_deleted_materials():
    for replacement, expected in (("Marble", "Marble"), ("Floor", "Floor"), (None, "Wall")):
        root, chunk = import_fresh_dungeon()
        bpy.data.materials.new("Marble")
        if replacement:
            bpy.data.materials["Wall"].user_remap(bpy.data.materials[replacement])
        else:
            bpy.data.materials.remove(bpy.data.materials["Wall"])
        for seed in (2, 3):
            export_and_reload(root, seed)
            assert list_mesh_objects() == [chunk]
            assert [slot.name for slot in chunk.material_slots] == ["Floor", expected, "WallTop"]


def test_reload_updates_original_chunk_and_skips_duplicate():
    root, chunk = import_fresh_dungeon()
    bpy.ops.object.select_all(action="DESELECT")
    chunk.select_set(True)
    bpy.ops.object.duplicate()
    (copy,) = bpy.context.selected_objects
    copy.name, copy.data.vertices[0].co.z = "A copy", 99
    extension.reload_changed_levels()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    root, chunk, copy = (bpy.data.objects[name] for name in ("Level", "Geometry_0_0-col", "A copy"))
    old_face_count = len(chunk.data.polygons)
    export_and_reload(root, 2)
    assert copy.data.vertices[0].co.z == 99 and len(chunk.data.polygons) != old_face_count

    bpy.ops.object.select_all(action="DESELECT")
    chunk.select_set(True)
    bpy.ops.object.delete()
    export_and_reload(root, 3)
    assert copy.data.vertices[0].co.z == 99
    assert len(list_mesh_objects()) == 2 and "Geometry_0_0-col" in bpy.context.scene.objects


def test_reload_skips_duplicated_materials_and_levels():
    root, chunk = import_fresh_dungeon()
    user_material = bpy.data.materials["Wall"].copy()
    bpy.data.materials["Wall"].user_remap(user_material)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate()
    (copy,) = [obj for obj in list_mesh_objects() if obj != chunk]
    copy.data.vertices[0].co.z = 99
    old_face_count = len(chunk.data.polygons)
    export_and_reload(root, 2, "--set", "wall.color=#ff0000")
    assert (
        chunk.material_slots[1].material == user_material
        and len(chunk.data.polygons) != old_face_count
    )
    assert copy.data.vertices[0].co.z == 99


def test_deleted_level_leaves_no_objects_in_blend_file():
    import_fresh_dungeon()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.delete()
    for _ in range(2):
        bpy.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()))
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert not bpy.data.objects


def test_reload_keeps_door_leaves_and_removes_stale_key_properties():
    root, _ = import_fresh_dungeon()
    for seed, lock_count in ((2, 3), (3, 0)):
        export_and_reload(
            root, seed, "--set", "doors.share=1", "--set", f"locks.count={lock_count}"
        )
        doors = [obj for obj in root.children if obj.name.startswith("Door_")]
        leaves = [leaf for door in doors for leaf in door.children]
        assert len(leaves) >= len(doors) > 20 and len(list_mesh_objects()) == len(leaves) + 1
        for leaf in leaves:
            assert leaf.name.startswith(f"{leaf.parent.name}_Leaf")
            assert round(leaf.location.length, 4) in (1, 2)
            assert leaf.material_slots[0].name == "DoorWood"
        assert len({door["key"] for door in doors if "key" in door}) == lock_count


def test_unexpected_error_is_reported_and_leaks_no_objects():
    root, _ = import_fresh_dungeon()
    object_count = len(bpy.data.objects)
    export_level("dungeon", "--seed", "2")
    with mock.patch.object(extension.level, "weld_mesh", side_effect=KeyError("injected error")):
        assert extension.reload_changed_levels() > 0
    assert "injected error" in root["anahori_error"] and len(bpy.data.objects) == object_count
    export_and_reload(root, 3)


def test_missing_file_error_clears_when_file_is_restored():
    root, _ = import_fresh_dungeon()
    os.rename(level_path, "moved.glb")
    extension.reload_changed_levels()
    assert root["anahori_error"]
    os.rename("moved.glb", level_path)
    extension.reload_changed_levels()
    assert not root["anahori_error"], root["anahori_error"]


def test_reload_is_deferred_during_render_bake_or_transform():
    """Mocks `bpy`, because headless Blender runs no background jobs or modal operators."""
    root, _ = import_fresh_dungeon()
    old_fingerprint = root["anahori_stamp"]
    export_level("dungeon", "--seed", "2")
    for running_job, operator_id in (
        ("RENDER", "NONE"),
        ("OBJECT_BAKE", "NONE"),
        (None, "TRANSFORM_OT_translate"),
    ):
        window = SimpleNamespace(modal_operators=[SimpleNamespace(bl_idname=operator_id)])
        mock_bpy = SimpleNamespace(
            app=SimpleNamespace(is_job_running=lambda job_type, job=running_job: job_type == job),
            context=SimpleNamespace(
                mode="OBJECT", window_manager=SimpleNamespace(windows=[window])
            ),
        )
        with mock.patch.object(extension, "bpy", mock_bpy):
            extension.reload_changed_levels()
        assert root["anahori_stamp"] == old_fingerprint
    assert "modal_operators" in bpy.types.Window.bl_rna.properties
    extension.reload_changed_levels()
    assert root["anahori_stamp"] != old_fingerprint


def test_hidden_roof_persists_across_reloads():
    root, chunk = import_fresh_dungeon()
    roof_arguments = ("--set", "mesh.ceiling=true", "--set", "mesh.separate_roof=true")
    export_and_reload(root, 2, *roof_arguments)
    root.anahori_hide_roof = True
    assert not bpy.data.objects["Geometry_0_0_Roof-col"].visible_get() and chunk.visible_get()
    export_and_reload(root, 3, *roof_arguments, "--size", "140x44", "--set", "height.descent=4")
    hidden_names = {obj.name for obj in list_mesh_objects() if not obj.visible_get()}
    assert hidden_names == {"Geometry_0_0_Roof-col", "Geometry_1_0_Roof-col"}
    assert any(obj.name.startswith("Steps_") for obj in list_mesh_objects())
    root.anahori_hide_roof = False
    assert all(obj.visible_get() for obj in list_mesh_objects())


def test_hidden_storeys_persist_across_reloads():
    root, chunk = import_fresh_dungeon()
    chunk.modifiers.new("UserBevel", "BEVEL")
    export_and_reload(root, 2, "--set", "grid.storeys=3")
    objects = bpy.data.objects
    assert chunk.parent.name == "Storey_1" and objects["Goal"].parent.name == "Storey_3"
    assert "UserBevel" in objects["Geometry_Storey3_0_0-col"].modifiers
    user_object = objects.new("Statue", None)
    bpy.context.collection.objects.link(user_object)
    user_object.parent = objects["Storey_3"]

    def list_hidden_mesh_names():
        return {obj.name for obj in list_mesh_objects() if not obj.visible_get()}

    root.anahori_hidden_storeys[2] = True
    assert list_hidden_mesh_names() == {"Geometry_Storey3_0_0-col", "Geometry_Storey2_0_0_Roof-col"}
    assert not user_object.visible_get() and not objects["Goal"].visible_get()
    export_and_reload(root, 3, "--set", "grid.storeys=3", "--set", "route.start_storey=3")
    assert list_hidden_mesh_names() == {"Geometry_Storey3_0_0-col", "Geometry_Storey2_0_0_Roof-col"}
    assert objects["Goal"].visible_get() and not objects["Start"].visible_get()
    export_and_reload(root, 4)
    assert all(obj.visible_get() for obj in objects) and chunk.parent == user_object.parent == root


def test_reload_preserves_edits_to_props_and_lights():
    root, _chunk = import_fresh_dungeon()
    objects = bpy.data.objects
    export_and_reload(root, 2, "--set", "Torch.model=torch", "--set", "Torch.light=true")
    torches = [obj for obj in objects if obj.name.startswith("Prop_torch")]
    lights = {obj.data for obj in objects if obj.type == "LIGHT"}
    assert len(torches) > 10 and len({obj.data for obj in torches}) == len(lights) == 1
    assert not any("Spark" in obj.name for obj in objects)
    light, user_material = lights.pop(), bpy.data.materials.new("UserMaterial")
    assert 100 < light.energy < 2000
    light.energy, torches[0].material_slots[0].material = 7, user_material

    export_and_reload(root, 3, "--set", "Torch.model=torch", "--set", "Torch.light=true")
    assert {obj.data.energy for obj in objects if obj.type == "LIGHT"} == {7}
    assert objects["Prop_torch_002"].material_slots[0].material == user_material
    assert objects["Prop_torch_002"].parent.name == "Torch_002"
    export_and_reload(root, 4, "--set", "Torch.model=none", "--set", "Torch.light=false")
    assert not bpy.data.lights and not any("torch" in mesh.name for mesh in bpy.data.meshes)


test_import_welds_and_reload_reuses_objects()
test_reload_preserves_edits_to_props_and_lights()
test_hidden_storeys_persist_across_reloads()
test_hidden_roof_persists_across_reloads()
test_reload_handles_remapped_and_deleted_materials()
test_reload_updates_original_chunk_and_skips_duplicate()
test_reload_skips_duplicated_materials_and_levels()
test_deleted_level_leaves_no_objects_in_blend_file()
test_reload_keeps_door_leaves_and_removes_stale_key_properties()
test_unexpected_error_is_reported_and_leaks_no_objects()
test_missing_file_error_clears_when_file_is_restored()
test_reload_is_deferred_during_render_bake_or_transform()

# Skips interpreter shutdown, during which bpy 4.2 crashes after any glTF import.
os._exit(0)
