## Runs each CHECK on every imported .glb file in the project.
## A check returns an error message, or an empty string if it passes.
## Usage: godot --headless --fixed-fps 60 --script godot.gd -- CHECK...
extends SceneTree

const SPEED_METERS_PER_SECOND := 6.0
const MAX_FRAMES_PER_WAYPOINT := 240
## Maps each CHECK argument to its method.
const CHECK_METHODS := {
	"closed": "check_watertight",
	"walkable": "check_route_walkable",
	"swappable": "check_prop_replacement",
	"lightmapped": "check_lightmap_size",
}


func _initialize() -> void:
	run_checks.call_deferred()


func run_checks() -> void:
	var level_files := Array(DirAccess.get_files_at("res://")).filter(func(file): return file.ends_with(".glb"))
	var pass_count := 0
	for file: String in level_files:
		var level: Node3D = load("res://" + file).instantiate()
		root.add_child(level)
		var level_data: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(file.get_basename() + ".json"))
		for check in OS.get_cmdline_user_args():
			var error_message = await call(CHECK_METHODS[check], level, level_data)
			if error_message == "":
				pass_count += 1
			else:
				print("%s is not %s: %s" % [file, check, error_message])
		level.free()
	if pass_count > 0 and pass_count == level_files.size() * OS.get_cmdline_user_args().size():
		print("every level passes")
	quit()


func list_chunk_meshes(level: Node3D) -> Array:
	return level.find_children("Geometry*", "MeshInstance3D").map(func(chunk): return chunk.mesh)


## Checks that every half-edge in the chunks of `level` has an opposite half-edge.
func check_watertight(level: Node3D, _level_data: Dictionary) -> String:
	var half_edges := {}
	for mesh: Mesh in list_chunk_meshes(level):
		for surface_index in mesh.get_surface_count():
			var arrays := mesh.surface_get_arrays(surface_index)
			var corners := Array(arrays[Mesh.ARRAY_INDEX]).map(func(index): return arrays[Mesh.ARRAY_VERTEX][index])
			for base_index in range(0, corners.size(), 3):
				for corner in 3:
					half_edges[[corners[base_index + corner], corners[base_index + (corner + 1) % 3]]] = true
	var boundary_edges := half_edges.keys().filter(func(edge): return not half_edges.has([edge[1], edge[0]]))
	if half_edges.is_empty() or not boundary_edges.is_empty():
		return "%d of %d half-edges have no opposite" % [boundary_edges.size(), half_edges.size()]
	return ""


## Checks that a default CharacterBody3D, under gravity, can follow the route in `level_data` to Goal.
func check_route_walkable(level: Node3D, level_data: Dictionary) -> String:
	var character := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.position.y = collider.shape.height / 2.0
	character.add_child(collider)
	level.add_child(character)
	character.global_position = level.find_child("Start").global_position + Vector3(0, 0.05, 0)

	for waypoint in level_data["route"]:
		var target := Vector3(waypoint["world"][0], waypoint["world"][1], waypoint["world"][2])
		var frame_count := 0
		while character.global_position.distance_to(target) > 0.25:
			frame_count += 1
			if frame_count > MAX_FRAMES_PER_WAYPOINT:
				return "the character is at %s and cannot reach %s" % [character.global_position, target]
			await physics_frame
			var direction := (target - character.global_position).slide(Vector3.UP).normalized()
			var vertical_velocity := character.velocity.y + character.get_gravity().y / Engine.physics_ticks_per_second
			character.velocity = direction * SPEED_METERS_PER_SECOND + Vector3(0, vertical_velocity, 0)
			character.move_and_slide()
	var goal_distance := character.global_position.distance_to(level.find_child("Goal").global_position)
	return "" if goal_distance < 0.5 else "the route ends %f m from Goal" % goal_distance


## Checks that the script in docs/godot.md replaces each torch's model with a scene and keeps its light.
func check_prop_replacement(level: Node3D, level_data: Dictionary) -> String:
	var placeholder_scene := PackedScene.new()
	var node := Marker3D.new()
	placeholder_scene.pack(node)
	node.free()
	var swap_node: Node3D = load("res://swap.gd").new()
	swap_node.scenes["Torch"] = placeholder_scene
	level.reparent(swap_node, false)
	root.add_child(swap_node)
	await process_frame
	await process_frame
	var torch_count: int = level_data["markers"].filter(func(marker): return marker["kind"] == "Torch").size()
	var actual_counts := [
		level.find_children("*", "Marker3D", true, false).size(),
		level.find_children("Torch_*", "", true, false).filter(func(torch): return torch.get_child(0) is OmniLight3D).size(),
		level.find_children("Prop_torch*", "", true, false).size() + level.find_children("*Spark*", "", true, false).size(),
	]
	var expected_counts := [torch_count, torch_count, 0]
	if torch_count > 0 and actual_counts == expected_counts:
		return ""
	return "the placeholder, light and leftover model counts are %s, expected %s" % [actual_counts, expected_counts]


## Checks that each chunk's lightmap size hint is at least 2 texels per meter and at most 4096 per axis.
func check_lightmap_size(level: Node3D, _level_data: Dictionary) -> String:
	for mesh: Mesh in list_chunk_meshes(level):
		var lightmap_size := mesh.lightmap_size_hint
		var chunk_size := mesh.get_aabb().size
		if lightmap_size.x * lightmap_size.y < 4.0 * chunk_size.x * chunk_size.z or maxi(lightmap_size.x, lightmap_size.y) > 4096:
			return "a chunk of %s m has a lightmap size hint of %s texels" % [chunk_size, lightmap_size]
	return ""
