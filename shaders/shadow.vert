// Flattens the creature onto the ground along the light, into a map that spans the ground's disc.
#include "view.glsl"

in vec4 posed_position;
in vec2 vertex_uv;
in vec4 vertex_colour;
in vec4 vertex_finish;

out vec3 uv_hidden;
out float height;  // in ground radii
out float alpha;
flat out float solid_from;

const vec2 SLANT = vec2(0.20, -0.16);

void main() {
    vec3 place = (posed_position.xyz - ground_centre_m) / ground_radius_m;
    height = max(place.y, 0.0);
    uv_hidden = vec3(vertex_uv, posed_position.w);
    alpha = vertex_colour.a;
    solid_from = vertex_finish.z;
    gl_Position = vec4(place.xz + SLANT * height, 0.0, 1.0);
}
