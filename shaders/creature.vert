#include "view.glsl"

in vec4 posed_position;
in vec4 posed_normal;
in vec4 posed_tint;
in vec2 vertex_uv;
in vec4 vertex_colour;
in vec4 vertex_finish;
in vec4 vertex_glow;

out vec3 normal;
out vec3 to_eye;
out float sunk_m;
out vec3 uv_hidden;
centroid out vec4 colour;
centroid out vec4 tint;
flat out vec4 finish;
flat out vec4 glow;
flat out float winding;

#ifdef DETAIL_MAPS
in vec4 posed_tangent;
in vec4 vertex_uvs_a;
in vec4 vertex_uvs_b;
in vec3 vertex_strengths;

out vec4 tangent;
out vec4 uvs_a;
out vec4 uvs_b;
flat out vec3 strengths;
#endif

// The ghost's passes must agree on depth to the last bit.
invariant gl_Position;

void main() {
    // The lamps turn with an orbiting camera, but stay put for a person who stands in the room.
    float c = cos(lamps_yaw), s = sin(lamps_yaw);
    mat3 lamps_from_room = in_room > 0.5 ? mat3(c, 0.0, s, 0.0, 1.0, 0.0, -s, 0.0, c) : transpose(mat3(room_from_eye));
    normal = lamps_from_room * posed_normal.xyz;
    to_eye = lamps_from_room * (eye_m - posed_position.xyz);
    sunk_m = sunk_below_m - posed_position.y;
    uv_hidden = vec3(vertex_uv, posed_position.w);
    colour = vertex_colour;
    tint = posed_tint;
    finish = vertex_finish;
    glow = vertex_glow;
    winding = posed_normal.w;
#ifdef DETAIL_MAPS
    tangent = vec4(lamps_from_room * posed_tangent.xyz, posed_tangent.w);
    uvs_a = vertex_uvs_a;
    uvs_b = vertex_uvs_b;
    strengths = vertex_strengths;
#endif
    gl_Position = clip_from_room(posed_position.xyz);
}
