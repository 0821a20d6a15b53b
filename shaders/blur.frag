// One direction of the shadow's blur: narrow where the creature touches the ground, wide for the rest.

uniform sampler2D picture;

in vec2 uv;
flat in vec2 direction;
out vec2 darkness;

void main() {
    vec2 texel = direction / vec2(textureSize(picture, 0));
    vec2 sum = vec2(0.0), total = vec2(0.0);
    for (int i = -3; i <= 3; i++) {
        float away = 1.5 * float(i);
        vec2 weight = exp(-away * away / vec2(3.0, 12.0));
        sum += weight * texture(picture, uv + away * texel).xy;
        total += weight;
    }
    darkness = sum / total;
}
