// One of four passes:
//   DEPTH  finds the nearest solid surface, so that a ghost needs no sorting
//   INNER  what lies behind that surface, in flat colour so that order does not show
//   SOLID  the nearest solid surface
//   SHEER  the see-through texels of blended materials
#include "view.glsl"
#include "colour.glsl"
#include "lighting.glsl"

uniform sampler2D colour_map;
uniform sampler2D glow_map;

in vec3 normal;
in vec3 to_eye;
in float sunk_m;
in vec3 uv_hidden;
centroid in vec4 colour;
centroid in vec4 tint;  // premultiplied
flat in vec4 finish;    // metallic, roughness, the alpha from which it is solid, whether it is double-sided
flat in vec4 glow;      // emitted light, and whether it is unlit
flat in float winding;

out vec4 pixel;

const vec3 SUNK = vec3(1.0, 0.0, 0.05);
const vec3 GHOST = vec3(0.60, 0.68, 0.80);

vec4 shaded(vec4 own, vec3 emitted, bool front) {
    vec3 n = normal * ((front ? 1.0 : -1.0) * inversesqrt(max(dot(normal, normal), 1e-12)));
    vec3 v = normalize(to_eye);
    // On a ghost a tint is the only colour, so it shows at full strength sooner.
    float tinted = clamp(tint.a * (1.0 + 0.35 * ghost), 0.0, 1.0);
    vec3 tint_colour = tint.rgb / max(tint.a, 1e-4);
    float original = (1.0 - ghost) * (1.0 - tinted);

    // Its own hue gives way first, or blue on an orange creature would come out purple.
    vec3 untinted = mix(own.rgb, vec3(dot(own.rgb, vec3(0.3, 0.6, 0.1))), min(1.4 * tinted, 1.0));
    vec3 albedo = mix(mix(untinted, GHOST, ghost), tint_colour, tinted);
    vec3 light = studio_light(albedo, finish.x * original, mix(0.5, finish.y, original), n, v);
    light = shouldered(light + emitted * original + 0.12 * tinted * tint_colour);
    light = mix(light, albedo, glow.a * original);
    // Hatched, so that it shows on a red creature too.
    float stripe = step(0.5, fract((gl_FragCoord.x + gl_FragCoord.y) * 80.0 / target_px.y));
    light = mix(light, SUNK * mix(0.25, 1.0, stripe), 0.92 * step(0.0, sunk_m));

    float grazing = 1.0 - abs(dot(n, v));
    float ghostly = mix(0.34 + 0.56 * grazing * grazing, 0.9, tinted);
    return premultiplied(light, mix(1.0, ghostly, ghost));
}

void main() {
    bool front = gl_FrontFacing == (winding > 0.0);
    if (!front && finish.w < 0.5) discard;
    vec4 own = colour * texture(colour_map, uv_hidden.xy);
    vec3 emitted = glow.rgb * texture(glow_map, uv_hidden.xy).rgb;
    bool solid = own.a >= finish.z;
    if (uv_hidden.z > 0.5) discard;

#ifdef SHEER
    if (solid) discard;
    pixel = shaded(own, emitted, front) * max(own.a, 0.0);
#else
    if (!solid) discard;
#endif
#ifdef SOLID
    pixel = shaded(own, emitted, front);
#endif
#ifdef INNER
    if (!front) discard;
    pixel = premultiplied(GHOST * 0.6 * (1.0 - tint.a) + tint.rgb, ghost * (0.07 + 0.8 * tint.a));
#endif
#ifdef DEPTH
    pixel = vec4(0.0);
#endif
}
