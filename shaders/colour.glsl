// Light adds up in linear colour. Targets hold sRGB-encoded colour, and blend with premultiplied alpha.

vec3 encoded(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

vec4 premultiplied(vec3 linear, float alpha) {
    return vec4(encoded(linear), 1.0) * alpha;
}
