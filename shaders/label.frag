#include "colour.glsl"

uniform sampler2D picture;  // how much the letters cover, and how much the plate behind them does

in vec2 uv;
flat in vec4 colour;
out vec4 pixel;

void main() {
    vec2 cover = texture(picture, uv, -0.6).xy;
    vec4 plate = vec4(0.05, 0.06, 0.085, 1.0) * 0.72 * cover.y;
    pixel = mix(plate, premultiplied(colour.rgb, 1.0), cover.x) * colour.a;
}
