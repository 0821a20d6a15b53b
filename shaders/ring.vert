#include "view.glsl"
#include "table.glsl"
#include "corner.glsl"

uniform sampler2D spheres;

out vec2 place;  // in radii of the sphere
flat out vec4 colour;
flat out float progress;

void main() {
    vec4 sphere = entry(spheres, 3 * gl_InstanceID);
    colour = entry(spheres, 3 * gl_InstanceID + 1);
    progress = entry(spheres, 3 * gl_InstanceID + 2).y;
    place = progress > 0.0 ? 1.8 * (2.0 * corner() - 1.0) : vec2(0.0);
    gl_Position = clip_from_eye * (eye_from_room * vec4(sphere.xyz, 1.0) + vec4(sphere.w * place, 0.0, 0.0));
}
