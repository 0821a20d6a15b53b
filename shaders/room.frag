// A dusk sky over a level floor at y = 0. Colours here are sRGB-encoded already.
#include "view.glsl"
#include "grid.glsl"

in vec3 ray;
out vec4 pixel;

const vec3 ZENITH = vec3(0.075, 0.09, 0.135);
const vec3 HORIZON = vec3(0.215, 0.25, 0.32);
const vec3 FLOOR = vec3(0.115, 0.13, 0.165);
const float TILE_M = 0.5;

void main() {
    vec3 direction = normalize(ray);
    vec3 sky = mix(ZENITH, HORIZON, 1.0 / (1.0 + 9.0 * direction.y * direction.y));

    float away_m = max(eye_m.y, 0.01) / max(-direction.y, 1e-4);
    vec2 place_m = eye_m.xz + direction.xz * away_m;
    vec2 from_stage_m = place_m - ground_centre_m.xz;
    float pool = 1.0 / (1.0 + 0.35 * dot(from_stage_m, from_stage_m));
    vec3 tiles = FLOOR + pool * vec3(0.05, 0.055, 0.065) + (0.025 + 0.035 * pool) * grid_lines(place_m / TILE_M);
    vec3 land = mix(HORIZON, tiles, 1.0 / (1.0 + 0.006 * away_m * away_m));

    // A headset shows each step of so dark a gradient as a band, unless it is dithered.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4((direction.y < 0.0 ? land : sky) + dither / 255.0, 1.0);
}
