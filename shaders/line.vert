// One instance for each point: a rectangle on the screen, around the segment from it to the next.
// Square 1 is for what lies behind the creature's surface.
#include "view.glsl"
#include "corner.glsl"
#include "markers.glsl"

flat out vec4 ends_px;
flat out vec4 neighbours_px;  // the points before and after
flat out vec4 colour;
flat out vec2 end_alphas;
flat out float half_width_px;

vec4 clip_point(int index) {
    return clip_from_room(three_at(position_row(index)));
}

// The point, or where the way from it to the other comes through the near plane.
vec4 in_front(vec4 point, vec4 other) {
    float ahead = point.z + point.w;
    return ahead >= 0.0 ? point : mix(point, other, ahead / min(ahead - other.z - other.w, -1e-9));
}

vec2 pixels(vec4 clip) {
    return (0.5 * clip.xy / clip.w + 0.5) * target_px;
}

void main() {
    int index = gl_InstanceID;
    vec4 line = four_at(style_row(index) + 4);
    int first = int(line.x), last = int(line.y);
    vec4 a = clip_point(index), b = clip_point(min(index + 1, last));
    if (index == last || max(a.z + a.w, b.z + b.w) <= 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    a = in_front(a, b);
    b = in_front(b, a);
    ends_px = vec4(pixels(a), pixels(b));
    neighbours_px.xy = index == first ? ends_px.xy : pixels(in_front(clip_point(index - 1), a));
    neighbours_px.zw = index + 1 == last ? ends_px.zw : pixels(in_front(clip_point(index + 2), b));
    colour = four_at(style_row(index));
    if (square() == 1) colour.a *= THROUGH_GHOST * ghost;
    end_alphas = line.z > 0.5 ? (vec2(index, index + 1) - line.x) / (line.y - line.x) : vec2(1.0);
    half_width_px = 0.5 * number_at(style_row(index) + 8) * target_px.y / 720.0;

    vec2 span = ends_px.zw - ends_px.xy, side = 2.0 * corner() - 1.0;
    vec2 along = length(span) > 1e-4 ? normalize(span) : vec2(1.0, 0.0);
    vec4 end = side.x < 0.0 ? a : b;
    vec2 place_px = pixels(end) + (half_width_px + 1.5) * (side.x * along + side.y * vec2(-along.y, along.x));
    gl_Position = vec4(2.0 * place_px / target_px - 1.0, line.w > 0.5 ? -0.9999 : end.z / end.w, 1.0);
}
