"""Registers the import operator, the sidebar panel and the timer that reloads linked levels."""

from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from . import level

POLL_INTERVAL_SECONDS = 0.5
MAX_STOREY_COUNT = 8
RENDER_JOB_TYPES = ("RENDER", "OBJECT_BAKE")
# Only these modal operators block a reload, because some add-ons run one permanently.
BLOCKING_OPERATOR_PREFIXES = ("TRANSFORM_OT_", "OBJECT_OT_", "GIZMOGROUP_OT_", "RENDER_OT_")


class ImportLevel(bpy.types.Operator, ImportHelper):
    """Import an Anahori level, welded, and reload it whenever its file changes"""

    bl_idname = "import_scene.anahori"
    bl_label = "Import Anahori Level"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})  # type: ignore[valid-type]

    def execute(self, _context: Any) -> set[str]:
        try:
            level.import_level(self.filepath)
        except (OSError, RuntimeError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class LevelsPanel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_anahori"
    bl_label = "Linked Levels"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Anahori"

    def draw(self, _context: Any) -> None:
        for root in level.list_roots():
            box = self.layout.box()
            box.prop(root, "anahori_follow", text=f"Keep {root.name} up to date")
            box.prop(root, "anahori_path", text="")
            if level.list_roofs(root):
                box.prop(root, "anahori_hide_roof", toggle=True, icon="HIDE_ON")
            row = box.row(align=True)
            for storey_index in range(len(level.list_storeys(root))):
                row.prop(
                    root,
                    "anahori_hidden_storeys",
                    index=storey_index,
                    text=str(storey_index + 1),
                    toggle=True,
                    icon="HIDE_ON" if root.anahori_hidden_storeys[storey_index] else "HIDE_OFF",
                )
            if root.get(level.ERROR_KEY):
                box.label(text=root[level.ERROR_KEY], icon="ERROR")
        self.layout.operator(ImportLevel.bl_idname, icon="IMPORT")


def is_rendering() -> bool:
    return any(bpy.app.is_job_running(job_type) for job_type in RENDER_JOB_TYPES)


def is_user_busy() -> bool:
    """Returns whether an edit, a transform, a render or a bake may be using a level's mesh."""
    if bpy.context.mode != "OBJECT" or is_rendering():
        return True
    windows = bpy.context.window_manager.windows
    operator_ids = [operator.bl_idname for window in windows for operator in window.modal_operators]
    return any(operator_id.startswith(BLOCKING_OPERATOR_PREFIXES) for operator_id in operator_ids)


def reload_changed_levels() -> float:
    """Reloads each level whose file has changed. Returns the seconds until the next timer call."""
    if not is_rendering():
        level.detach_copies()
    if not is_user_busy():
        windows = bpy.context.window_manager.windows
        with bpy.context.temp_override(**({"window": windows[0]} if windows else {})):
            for root in level.list_roots():
                if root.anahori_follow and root.name in bpy.context.scene.objects:
                    level.reload_if_changed(root)
    return POLL_INTERVAL_SECONDS


def draw_import_menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ImportLevel.bl_idname, text="Anahori Level, Linked (.glb)")


def register() -> None:
    bpy.types.Object.anahori_path = bpy.props.StringProperty(name="File", subtype="FILE_PATH")
    bpy.types.Object.anahori_follow = bpy.props.BoolProperty(
        name="Follow",
        description="Reload when the file changes. Turn this off before editing the mesh",
        default=True,
    )
    bpy.types.Object.anahori_hide_roof = bpy.props.BoolProperty(
        name="Hide Roof",
        description="Look into the rooms. Renders still have the roof",
        update=lambda root, _context: level.update_visibility(root),
    )
    bpy.types.Object.anahori_hidden_storeys = bpy.props.BoolVectorProperty(
        name="Hide Storey",
        description="Hide this storey, and the roof of the one below. Renders still have both",
        size=MAX_STOREY_COUNT,
        update=lambda root, _context: level.update_visibility(root),
    )
    bpy.utils.register_class(ImportLevel)
    bpy.utils.register_class(LevelsPanel)
    bpy.types.TOPBAR_MT_file_import.append(draw_import_menu_entry)
    bpy.app.timers.register(reload_changed_levels, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(reload_changed_levels):
        bpy.app.timers.unregister(reload_changed_levels)
    bpy.types.TOPBAR_MT_file_import.remove(draw_import_menu_entry)
    bpy.utils.unregister_class(LevelsPanel)
    bpy.utils.unregister_class(ImportLevel)
    del bpy.types.Object.anahori_follow
    del bpy.types.Object.anahori_hidden_storeys
    del bpy.types.Object.anahori_hide_roof
    del bpy.types.Object.anahori_path
