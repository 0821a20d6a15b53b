// Puts what a headset's lens never shows on the near plane, where it hides all that follows.

in vec2 place;

void main() {
    gl_Position = vec4(2.0 * place - 1.0, -1.0, 1.0);
}
