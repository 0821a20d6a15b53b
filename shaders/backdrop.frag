// Colours here are sRGB-encoded already.

in vec2 uv;
out vec4 pixel;

void main() {
    vec2 from_glow = (uv - vec2(0.5, 0.42)) * vec2(1.0, 1.2);
    float glow = 1.0 / (1.0 + 3.0 * dot(from_glow, from_glow));
    pixel = vec4(mix(vec3(0.055, 0.065, 0.095), vec3(0.205, 0.235, 0.295), glow), 1.0);
}
