#include "view.glsl"
#include "corner.glsl"
#include "markers.glsl"

out vec2 place;  // in radii of the sphere
flat out vec4 colour;
flat out float progress;

void main() {
    int row = sphere_row(gl_InstanceID);
    vec4 sphere = four_at(row);
    colour = four_at(row + 4);
    progress = number_at(row + 9);
    place = progress > 0.0 ? 1.8 * (2.0 * corner() - 1.0) : vec2(0.0);
    gl_Position = clip_from_eye * (seen(sphere.xyz) + vec4(sphere.w * place, 0.0, 0.0));
}
