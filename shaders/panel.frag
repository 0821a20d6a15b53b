#version 330 core

uniform sampler2D atlas;

in vec2 atlas_uv;
in vec4 tint;

out vec4 premultiplied;

// Colours stay sRGB-encoded throughout: ImGui's anti-aliasing is made for blending them as they are.
void main() {
    vec4 colour = tint * texture(atlas, atlas_uv);
    premultiplied = vec4(colour.rgb * colour.a, colour.a);
}
