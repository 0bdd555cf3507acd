struct Globals {
    clip_from_world: mat4x4f,
    sun_from_world: mat4x4f,
    camera_position: vec3f,
    // Under a ceiling, a lamp at the camera replaces daylight. This is the distance in meters at which it is
    // half as bright, or 0 for daylight.
    lamp_range: f32,
    sun_direction: vec3f,
    // The size of a shadow map texel, in meters.
    shadow_texel_size: f32,
    section_color: vec3f,
    // The height above the floor beyond which fragments are discarded.
    cutaway_height: f32,
    // The origin and size of the area that `wall_mask` and `floor_heights` cover, in world X and Z.
    map_origin: vec2f,
    map_size: vec2f,
    tile_spacing: f32,
    wall_height: f32,
    has_textures: f32,
    has_shadows: f32,
    // The world height of the storey. `floor_heights` is relative to it.
    elevation: f32,
    // 1 if the storey has point lights, or else 0.
    has_point_lights: f32,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    is_blended: f32,
    is_unlit: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var floor_heights: texture_2d<f32>;
@group(0) @binding(2) var wall_mask: texture_2d<f32>;
// `light_texels` has two texels per light. `tile_light_indices` packs eight 16-bit light indices per tile.
@group(0) @binding(3) var light_texels: texture_2d<f32>;
@group(0) @binding(4) var tile_light_indices: texture_2d<u32>;
@group(0) @binding(5) var clamp_sampler: sampler;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_texture: texture_2d<f32>;
@group(1) @binding(2) var normal_texture: texture_2d<f32>;
@group(1) @binding(3) var emissive_texture: texture_2d<f32>;
@group(1) @binding(4) var material_sampler: sampler;
@group(1) @binding(5) var shadow_map: texture_depth_2d;
@group(1) @binding(6) var shadow_sampler: sampler_comparison;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The UV of a textured vertex, or the color of an untextured one.
    @location(2) uv_or_color: vec4f,
}

// The extra vertex attributes of a prop, and the rows of its instance's world transform.
struct PropInput {
    @location(3) vertex_color: vec4f,
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) normal_emissive_uvs: vec4f,
}

struct Fragment {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_or_color: vec4f,
    @location(3) vertex_color: vec4f,
    // The normal map's UV in `xy`, and the emissive map's UV in `zw`.
    @location(4) normal_emissive_uvs: vec4f,
}

fn project_vertex(vertex: Vertex, matrix: mat4x4f) -> Fragment {
    return Fragment(matrix * vec4f(vertex.position, 1.0), vertex.position, vertex.normal, vertex.uv_or_color, vec4f(1.0), vertex.uv_or_color.xyxy);
}

fn project_prop(vertex: Vertex, prop: PropInput, matrix: mat4x4f) -> Fragment {
    let position = vec4f(vertex.position, 1.0) * mat3x4f(prop.row_x, prop.row_y, prop.row_z);
    // The cofactor matrix keeps normals perpendicular under non-uniform scale.
    let rows = mat3x3f(prop.row_x.xyz, prop.row_y.xyz, prop.row_z.xyz);
    let normal = vertex.normal * mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return Fragment(matrix * vec4f(position, 1.0), position, normalize(normal), vertex.uv_or_color, prop.vertex_color, prop.normal_emissive_uvs);
}

@vertex
fn vs_prop_shadow(vertex: Vertex, prop: PropInput) -> Fragment {
    return project_prop(vertex, prop, globals.sun_from_world);
}

@vertex
fn vs_prop(vertex: Vertex, prop: PropInput) -> Fragment {
    return project_prop(vertex, prop, globals.clip_from_world);
}

@vertex
fn vs_shadow(vertex: Vertex) -> Fragment {
    return project_vertex(vertex, globals.sun_from_world);
}

@vertex
fn vs_main(vertex: Vertex) -> Fragment {
    return project_vertex(vertex, globals.clip_from_world);
}

// Depth bias does not apply to lines, so this entry point offsets their depth.
@vertex
fn vs_wireframe(vertex: Vertex) -> Fragment {
    var output = project_vertex(vertex, globals.clip_from_world);
    output.clip_position.z *= 1.0008;
    return output;
}

fn to_srgb(linear: vec3f) -> vec4f {
    return vec4f(pow(linear, vec3f(1.0 / 2.2)), 1.0);
}

// Returns the height of `position` above the floor. The bilinear filtering is manual, because not every
// adapter can filter 32-bit floats.
fn compute_height_above_floor(position: vec3f) -> f32 {
    let max_texel = vec2i(textureDimensions(floor_heights)) - 1;
    let tile_position = (position.xz - globals.map_origin) / globals.tile_spacing - 0.5;
    let lower_texel = clamp(vec2i(floor(tile_position)), vec2i(0), max_texel);
    let upper_texel = clamp(vec2i(floor(tile_position)) + 1, vec2i(0), max_texel);
    let t = fract(tile_position);
    let north_height = mix(textureLoad(floor_heights, lower_texel, 0).r, textureLoad(floor_heights, vec2i(upper_texel.x, lower_texel.y), 0).r, t.x);
    let south_height = mix(textureLoad(floor_heights, vec2i(lower_texel.x, upper_texel.y), 0).r, textureLoad(floor_heights, upper_texel, 0).r, t.x);
    return position.y - globals.elevation - mix(north_height, south_height, t.y);
}

// Returns 1 if the lamp replaces daylight, or else 0.
fn get_lamp_weight() -> f32 {
    return sign(globals.lamp_range);
}

// Returns the fraction of the lamp's light that reaches `position`.
fn compute_lamp_falloff(position: vec3f) -> f32 {
    let offset = (position - globals.camera_position) / max(globals.lamp_range, 1.0);
    return 1.0 / (1.0 + dot(offset, offset));
}

// Returns the fraction of sunlight that reaches `position`, with four-tap percentage-closer filtering.
fn sample_sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let shadow_position = globals.sun_from_world * vec4f(position + normal * globals.shadow_texel_size * 1.5, 1.0);
    let texel_size = 1.0 / f32(textureDimensions(shadow_map).x);
    var visibility = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = (vec2f(f32(tap & 1), f32(tap >> 1u)) - 0.5) * texel_size * 1.2;
        visibility += textureSampleCompareLevel(shadow_map, shadow_sampler, shadow_position.xy * vec2f(0.5, -0.5) + 0.5 + offset, shadow_position.z);
    }
    return mix(1.0, visibility / 4.0, globals.has_shadows);
}

// Returns the wall coverage at `position_xz`: 0 at the center of a floor tile, and 1 at that of a wall tile.
fn sample_wall_mask(position_xz: vec2f) -> f32 {
    let map_position = position_xz - globals.map_origin;
    // The sampler clamps to the outer wall, so fade the coverage to 0 outside the map.
    let tiles_outside = length(map_position - clamp(map_position, vec2f(0.0), globals.map_size)) / globals.tile_spacing;
    return textureSampleLevel(wall_mask, clamp_sampler, map_position / globals.map_size, 0.0).r * saturate(1.0 - tiles_outside);
}

// Returns the fraction of light that passes from `start` to `end`, by ray marching the wall mask.
fn compute_light_visibility(start: vec2f, end: vec2f) -> f32 {
    var max_coverage = 0.0;
    for (var tap = 1; tap < 8; tap++) {
        max_coverage = max(max_coverage, sample_wall_mask(mix(start, end, f32(tap) / 8.0)));
    }
    return 1.0 - smoothstep(0.55, 0.75, max_coverage);
}

fn load_light_texel(index: u32) -> vec4f {
    let row_length = textureDimensions(light_texels).x;
    return textureLoad(light_texels, vec2u(index % row_length, index / row_length), 0);
}

// Returns the total light from point lights at `position`. The attenuation approximates Godot's.
fn sum_point_lights(position: vec3f, normal: vec3f) -> vec3f {
    let tile = vec2i((position.xz - globals.map_origin) / globals.tile_spacing);
    let packed_indices = textureLoad(tile_light_indices, clamp(tile, vec2i(0), vec2i(textureDimensions(tile_light_indices)) - 1), 0);
    var total_light = vec3f(0.0);
    for (var slot = 0u; slot < 8u; slot++) {
        let index = (packed_indices[slot / 2u] >> (16u * (slot % 2u))) & 0xffffu;
        if index == 0u {
            break;
        }
        let position_and_range = load_light_texel(2u * index);
        let light_distance = distance(position_and_range.xyz, position);
        let range_falloff = max(1.0 - pow(light_distance / position_and_range.w, 4.0), 0.0);
        let attenuation = range_falloff * range_falloff * (0.2 + 0.8 * max(dot(normal, position_and_range.xyz - position) / light_distance, 0.0)) / (0.4 + light_distance);
        if attenuation > 0.002 {
            total_light += 4.0 * attenuation * load_light_texel(2u * index + 1u).rgb * compute_light_visibility(position.xz, position_and_range.xz);
        }
    }
    return total_light;
}

// Returns `normal` perturbed by the normal map. The tangent frame comes from screen-space derivatives.
fn apply_normal_map(fragment: Fragment, normal: vec3f) -> vec3f {
    let texel = textureSample(normal_texture, material_sampler, fragment.normal_emissive_uvs.xy).xyz * 2.0 - 1.0;
    let dy_perpendicular = cross(dpdy(fragment.position), normal);
    let dx_perpendicular = cross(normal, dpdx(fragment.position));
    let handedness = sign(dot(dy_perpendicular, dpdx(fragment.position)));
    let tangent = dy_perpendicular * dpdx(fragment.normal_emissive_uvs.x) + dx_perpendicular * dpdy(fragment.normal_emissive_uvs.x);
    let bitangent = dy_perpendicular * dpdx(fragment.normal_emissive_uvs.y) + dx_perpendicular * dpdy(fragment.normal_emissive_uvs.y);
    let scale = handedness * inverseSqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-30));
    return normalize(normal * max(texel.z, 0.1) + (tangent * texel.x - bitangent * texel.y) * scale * material.normal_scale * globals.has_textures);
}

// Approximates ambient occlusion at `position` from the wall mask. Returns 1 if it is unoccluded.
fn compute_ambient_visibility(position: vec3f, normal: vec3f) -> f32 {
    let sample_position = position.xz + normal.xz * globals.tile_spacing * 0.45;
    let wall_coverage = sample_wall_mask(sample_position);
    let height_fraction = clamp(compute_height_above_floor(position) / globals.wall_height, 0.0, 1.0);
    let base_occlusion = (1.0 - abs(normal.y)) * 0.35 * (1.0 - smoothstep(0.0, 0.5, height_fraction));
    return (1.0 - 0.75 * wall_coverage * (1.0 - height_fraction * max(normal.y, 0.0))) * (1.0 - base_occlusion);
}

// Returns a threshold between 0 and 1 from a 4x4 Bayer matrix.
fn get_dither_threshold(pixel: vec2f) -> f32 {
    let cell = vec2u(pixel);
    let diagonal = cell.x ^ cell.y;
    let rank = ((diagonal & 1u) << 3u) | ((cell.y & 1u) << 2u) | (diagonal & 2u) | ((cell.y & 2u) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}

@fragment
fn fs_shadow(fragment: Fragment) {
    if compute_height_above_floor(fragment.position) > globals.cutaway_height {
        discard;
    }
}

@fragment
fn fs_surface(fragment: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = mix(vec4f(0.65, 0.65, 0.65, 1.0), textureSample(base_color_texture, material_sampler, fragment.uv_or_color.xy), globals.has_textures);
    let color = material.base_color * fragment.vertex_color * texel;
    let emissive = material.emissive * textureSample(emissive_texture, material_sampler, fragment.normal_emissive_uvs.zw).rgb;
    let vertex_normal = normalize(fragment.normal) * select(-1.0, 1.0, is_front);
    let normal = apply_normal_map(fragment, vertex_normal);
    let alpha_cutoff = max(material.alpha_cutoff, material.is_blended * get_dither_threshold(fragment.clip_position.xy));
    if compute_height_above_floor(fragment.position) > globals.cutaway_height || color.a < alpha_cutoff {
        discard;
    }
    let to_camera = globals.camera_position - fragment.position;
    let ambient_visibility = compute_ambient_visibility(fragment.position, vertex_normal);

    let sun_diffuse = max(dot(normal, globals.sun_direction), 0.0) * sample_sun_visibility(fragment.position, vertex_normal);
    let sky_light = mix(vec3f(0.3, 0.28, 0.26), vec3f(0.5, 0.57, 0.7), normal.y * 0.5 + 0.5) * (1.0 + 0.2 * normal.z);
    let daylight = sky_light * ambient_visibility + vec3f(1.6, 1.48, 1.28) * sun_diffuse * mix(ambient_visibility, 1.0, 0.6);
    let lamp_diffuse = max(dot(normal, normalize(to_camera)), 0.0);
    let lamplight = (vec3f(0.05, 0.06, 0.08) + vec3f(1.5, 1.25, 0.95) * (0.25 + 0.75 * lamp_diffuse) * compute_lamp_falloff(fragment.position)) * ambient_visibility;

    let gloss = 1.0 - material.roughness;
    let specular = gloss * gloss * sun_diffuse * pow(max(dot(normal, normalize(globals.sun_direction + normalize(to_camera))), 0.0), 4.0 + 120.0 * gloss);
    // Point lights are dimmed in daylight, and the lamp is dimmed on a storey that has point lights.
    let point_light = sum_point_lights(fragment.position, normal) * mix(0.45, 1.0, get_lamp_weight());
    let light = mix(daylight, lamplight * mix(1.0, 0.35, globals.has_point_lights), get_lamp_weight()) + point_light;
    return to_srgb(mix(color.rgb * light + emissive + specular * (1.0 - get_lamp_weight()), color.rgb, material.is_unlit));
}

@fragment
fn fs_cross_section(fragment: Fragment) -> @location(0) vec4f {
    if compute_height_above_floor(fragment.position) > globals.cutaway_height {
        discard;
    }
    return to_srgb(globals.section_color * 0.6);
}

@fragment
fn fs_wireframe(fragment: Fragment) -> @location(0) vec4f {
    if compute_height_above_floor(fragment.position) > globals.cutaway_height {
        discard;
    }
    return vec4f(0.05, 0.06, 0.09, 1.0);
}

@fragment
fn fs_untextured(fragment: Fragment) -> @location(0) vec4f {
    let lamplight = 0.25 + 0.9 * compute_lamp_falloff(fragment.position);
    let light = mix(1.0, lamplight, get_lamp_weight() * (1.0 - fragment.uv_or_color.a));
    return vec4f(fragment.uv_or_color.rgb * light * (0.7 + 0.38 * abs(dot(fragment.normal, globals.sun_direction))), 1.0);
}

// An opaque liquid is lava, which is emissive.
@fragment
fn fs_liquid(fragment: Fragment) -> @location(0) vec4f {
    let lamplight = 0.3 + 0.9 * compute_lamp_falloff(fragment.position);
    let light = mix(1.15, lamplight, get_lamp_weight() * (1.0 - floor(fragment.uv_or_color.a)));
    // The Fresnel term makes the surface brighter and more opaque at grazing angles.
    let fresnel = pow(1.0 - abs(normalize(globals.camera_position - fragment.position).y), 4.0);
    return vec4f(fragment.uv_or_color.rgb * light + 0.12 * fresnel, mix(fragment.uv_or_color.a, 1.0, 0.7 * fresnel));
}
