#include "colour.glsl"

in vec3 normal;
in vec3 to_eye;
flat in vec4 colour;
flat in float solidity;  // 0 for a bubble, seen mostly at its edge

out vec4 pixel;

void main() {
    vec3 n = normalize(normal);
    float grazing = 1.0 - clamp(dot(n, normalize(to_eye)), 0.0, 1.0);
    float glint = pow(max(dot(n, normalize(vec3(-0.3, 0.45, 0.85))), 0.0), 60.0);
    vec3 light = colour.rgb * (0.85 + 0.3 * n.y) + 0.12 * grazing * grazing + 0.4 * glint;
    float alpha = mix(0.22 + 0.75 * grazing * grazing + 0.3 * glint, 1.0, solidity);
    pixel = premultiplied(light, alpha * colour.a);
}
