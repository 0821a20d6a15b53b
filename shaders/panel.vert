#version 330 core

uniform vec2 size;  // of the panel, in the units of `position`

in vec2 position;  // from the top left
in vec2 uv;
in vec4 colour;

out vec2 atlas_uv;
out vec4 tint;

void main() {
    atlas_uv = uv;
    tint = colour;
    gl_Position = vec4(2.0 * position.x / size.x - 1.0, 1.0 - 2.0 * position.y / size.y, 0.0, 1.0);
}
