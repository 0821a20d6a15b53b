#include "view.glsl"
#include "table.glsl"

uniform sampler2D spheres;  // for each: centre and radius; colour; how solid it is, its ring's progress, and if on top

in vec3 direction;

out vec3 normal;  // eye space
out vec3 to_eye;
flat out vec4 colour;
flat out float solidity;

void main() {
    vec4 sphere = entry(spheres, 3 * gl_InstanceID);
    colour = entry(spheres, 3 * gl_InstanceID + 1);
    solidity = entry(spheres, 3 * gl_InstanceID + 2).x;
    vec4 position = eye_from_room * vec4(sphere.xyz + sphere.w * direction, 1.0);
    normal = mat3(eye_from_room) * direction;
    to_eye = -position.xyz;
    gl_Position = clip_from_eye * position;
    if (entry(spheres, 3 * gl_InstanceID + 2).z > 0.0) gl_Position.z = -0.999 * gl_Position.w;
}
