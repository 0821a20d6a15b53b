// Fills clockwise from the top, over a faint track.
#include "colour.glsl"

in vec2 place;
flat in vec4 colour;
flat in float progress;

out vec4 pixel;

const float TURN = 6.2831853, RADIUS = 1.45, HALF_WIDTH = 0.13;

void main() {
    float pixel_size = length(dFdx(place));
    float band = clamp((HALF_WIDTH - abs(length(place) - RADIUS)) / pixel_size + 0.5, 0.0, 1.0);
    float around = 0.5 + atan(-place.x, -place.y) / TURN;
    float filled = progress >= 1.0 ? 1.0 : clamp((progress - around) * TURN * RADIUS / pixel_size + 0.5, 0.0, 1.0);
    pixel = premultiplied(mix(vec3(0.8), colour.rgb + 0.04, filled), band * colour.a * mix(0.22, 1.0, filled));
}
