#include "colour.glsl"

flat in vec4 ends_px;
flat in vec4 neighbours_px;
flat in vec4 colour;
flat in vec2 end_alphas;
flat in float half_width_px;

out vec4 pixel;

// How far this pixel is from a segment, and at what share of its length it is nearest.
vec2 nearest(vec2 a, vec2 b) {
    vec2 span = b - a, offset = gl_FragCoord.xy - a;
    float share = clamp(dot(offset, span) / max(dot(span, span), 1e-9), 0.0, 1.0);
    return vec2(length(offset - share * span), share);
}

void main() {
    vec2 own = nearest(ends_px.xy, ends_px.zw);
    // Each pixel of a joint goes to one segment, or a translucent line would show beads. Ties go to the earlier.
    if (neighbours_px.xy != ends_px.xy && nearest(neighbours_px.xy, ends_px.xy).x < own.x + 1e-3) discard;
    if (nearest(ends_px.zw, neighbours_px.zw).x <= own.x - 1e-3) discard;
    float cover = clamp(half_width_px + 0.5 - own.x, 0.0, 1.0);
    pixel = premultiplied(colour.rgb, cover * colour.a * mix(end_alphas.x, end_alphas.y, own.y));
}
