#include "view.glsl"
#include "corner.glsl"

out vec2 uv;
out vec3 ray;  // room space

void main() {
    uv = corner();
    vec4 near = inverse(clip_from_eye) * vec4(2.0 * uv - 1.0, -1.0, 1.0);
    ray = mat3(room_from_eye) * (near.xyz / near.w);
    gl_Position = vec4(2.0 * uv - 1.0, 0.999, 1.0);
}
