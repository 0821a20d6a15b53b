#ifdef COLOUR_MAP
uniform sampler2D colour_map;
#endif

in vec3 uv_hidden;
in float height;
in float alpha;
flat in float solid_from;

out vec2 darkness;  // of what nearly touches the ground, and of everything

void main() {
    float cover = alpha;
#ifdef COLOUR_MAP
    cover *= texture(colour_map, uv_hidden.xy).a;
#endif
    if (cover >= solid_from) cover = 1.0;
    if (uv_hidden.z > 0.5) discard;
    darkness = cover * vec2(exp(-12.0 * height), 1.0 / (1.0 + 0.8 * height));
}
