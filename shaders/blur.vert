// Square 0 blurs across, and square 1 up.
#include "corner.glsl"

out vec2 uv;
flat out vec2 direction;

void main() {
    uv = corner();
    direction = vec2(1 - square(), square());
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
