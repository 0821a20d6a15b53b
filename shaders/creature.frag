// One of four passes:
//   DEPTH  finds the nearest solid surface, so that a ghost needs no sorting
//   INNER  what lies behind that surface, in flat colour so that order does not show
//   SOLID  the nearest solid surface
//   SHEER  the see-through texels of blended materials
#include "view.glsl"
#include "colour.glsl"
#include "lighting.glsl"
#include "maps.glsl"

in float sunk_m;
centroid in vec4 tint;  // premultiplied

out vec4 pixel;

const vec3 SUNK = vec3(1.0, 0.0, 0.05);
const vec3 GHOST = vec3(0.60, 0.68, 0.80);

vec4 shaded(Surface own, bool front) {
    vec3 n = (front ? 1.0 : -1.0) * unit(mix(own.normal, unit(normal), ghost));
    vec3 v = normalize(to_eye);
    // On a ghost a tint is the only colour, so it shows at full strength sooner.
    float tinted = clamp(tint.a * (1.0 + 0.35 * ghost), 0.0, 1.0);
    vec3 tint_colour = tint.rgb / max(tint.a, 1e-4);
    float original = (1.0 - ghost) * (1.0 - tinted);

    // Its own hue gives way first, or blue on an orange creature would come out purple.
    vec3 untinted = mix(own.colour.rgb, vec3(dot(own.colour.rgb, vec3(0.3, 0.6, 0.1))), min(1.4 * tinted, 1.0));
    vec3 albedo = mix(mix(untinted, GHOST, ghost), tint_colour, tinted);
    float roughness = mix(0.5, own.roughness, original), openness = mix(1.0, own.openness, original);
    vec3 light = studio_light(albedo, own.metallic * original, own.surely_metal, roughness, openness, n, v);
    light = shouldered(light + own.emitted * original + 0.12 * tinted * tint_colour);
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
    Surface own = surface();
    bool solid = own.colour.a >= finish.z;
    if (uv_hidden.z > 0.5) discard;

#ifdef SHEER
    if (solid) discard;
    pixel = shaded(own, front) * max(own.colour.a, 0.0);
#else
    if (!solid) discard;
#endif
#ifdef SOLID
    pixel = shaded(own, front);
#endif
#ifdef INNER
    if (!front) discard;
    pixel = premultiplied(GHOST * 0.6 * (1.0 - tint.a) + tint.rgb, ghost * (0.07 + 0.8 * tint.a));
#endif
#ifdef DEPTH
    pixel = vec4(0.0);
#endif
}
