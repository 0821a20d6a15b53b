#include "view.glsl"
#include "corner.glsl"
#include "markers.glsl"

out vec2 uv;
flat out vec4 colour;

// The first holds on a monitor. The second keeps words legible across a headset's much wider view.
const float SHARE_OF_A_MONITOR = 0.040, MOST_RAD = 0.040;

void main() {
    vec4 anchor = four_at(label_row(square()));
    colour = four_at(label_row(square()) + 4);
    vec2 place = corner();
    uv = vec2(place.x, 1.0 - place.y);
    vec4 position = seen(anchor.xyz);
    float height_m = -position.z * min(2.0 * SHARE_OF_A_MONITOR / clip_from_eye[1][1], MOST_RAD);
    position.xy += height_m * vec2((place.x - 0.5) * anchor.w, place.y + 0.2);
    gl_Position = clip_from_eye * position;
}
