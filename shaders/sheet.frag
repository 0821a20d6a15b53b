// Four taps within the pixel keep small text steady at a slant, without the blur of mipmaps.

uniform sampler2D picture;

in vec2 uv;
out vec4 pixel;

vec4 tap(vec2 offset) {
    vec2 margin = 0.5 / vec2(textureSize(picture, 0));
    return textureLod(picture, clamp(uv + offset, margin, 1.0 - margin), 0.0);
}

void main() {
    mat2 uv_from_px = mat2(dFdx(uv), dFdy(uv));
    vec2 a = uv_from_px * vec2(0.11, 0.33), b = uv_from_px * vec2(0.33, -0.11);
    pixel = 0.25 * (tap(a) + tap(-a) + tap(b) + tap(-b));
    if (pixel.a < 0.02) discard;
}
