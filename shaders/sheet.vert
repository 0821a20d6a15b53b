#include "view.glsl"
#include "corner.glsl"

uniform mat4 room_from_sheet;

out vec2 uv;

void main() {
    uv = corner();
    gl_Position = clip_from_room((room_from_sheet * vec4(uv, 0.0, 1.0)).xyz);
}
