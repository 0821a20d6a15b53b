#include "view.glsl"
#include "markers.glsl"

in vec3 direction;
in float behind;  // 1 in the pass for what lies behind the creature's surface

out vec3 normal;  // eye space
out vec3 to_eye;
flat out vec4 colour;
flat out float solidity;

void main() {
    int row = sphere_row(gl_InstanceID);
    vec4 sphere = four_at(row);
    colour = four_at(row + 4);
    colour.a *= mix(1.0, mix(THROUGH_SOLID, THROUGH_GHOST, ghost), behind);
    solidity = number_at(row + 8);
    vec4 position = seen(sphere.xyz + sphere.w * direction);
    normal = direction * mat3(room_from_eye);
    to_eye = -position.xyz;
    gl_Position = clip_from_eye * position;
    if (number_at(row + 10) > 0.0) gl_Position.z = -0.999 * gl_Position.w;
}
