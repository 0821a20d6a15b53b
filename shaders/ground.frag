// Colours here are sRGB-encoded already.
#include "view.glsl"
#include "grid.glsl"

uniform sampler2D shadow_map;

in vec2 place;
out vec4 pixel;

void main() {
    mat2 turned = mat2(cos(ground_heading), -sin(ground_heading), sin(ground_heading), cos(ground_heading));
    float lines = grid_lines((turned * place * ground_radius_m - ground_scroll_m) / ground_cell_m);
    vec2 darkness = texture(shadow_map, 0.5 * place + 0.5).xy;
    darkness *= 2.0 - darkness;  // or the blur would leave nothing of a thin leg's shadow
    vec3 colour = (vec3(0.30, 0.335, 0.40) + 0.065 * lines) * (1.0 - 0.40 * darkness.x) * (1.0 - 0.36 * darkness.y);
    // In a room it floats at the person's waist, so it is drawn in close to leave the floor in view.
    float alpha = 1.0 - smoothstep(0.3, in_room > 0.5 ? 0.62 : 1.0, length(place));
    pixel = vec4(colour, 1.0) * alpha * (eye_m.y < ground_centre_m.y ? 0.35 : 0.95);
}
