// A studio: a warm key, a cool fill, a rim from behind, and soft surroundings for metals to mirror.

const vec3 KEY = normalize(vec3(-0.45, 0.70, 0.60));
const vec3 FILL = normalize(vec3(0.80, 0.05, 0.50));
const vec3 RIM = normalize(vec3(0.45, 0.55, -0.75));
const vec3 KEY_LIGHT = vec3(0.98, 0.92, 0.83);
const vec3 FILL_LIGHT = vec3(0.17, 0.20, 0.26);
const vec3 RIM_LIGHT = vec3(0.46, 0.54, 0.68);

vec3 surroundings(vec3 direction, float blur) {
    float sky = smoothstep(-0.15 - 0.85 * blur, 0.15 + 0.85 * blur, direction.y);
    return mix(vec3(0.14, 0.135, 0.14), vec3(0.34, 0.37, 0.43), sky);
}

// GGX, with Kelemen's visibility term.
float highlight(vec3 normal, vec3 to_eye, vec3 to_lamp, float roughness) {
    vec3 halfway = normalize(to_eye + to_lamp + 1e-5);
    float a2 = roughness * roughness * roughness * roughness;
    float aligned = max(dot(normal, halfway), 0.0), square_on = max(dot(to_lamp, halfway), 0.3);
    float spread = aligned * aligned * (a2 - 1.0) + 1.0;
    return a2 / (4.0 * spread * spread * square_on * square_on) * max(dot(normal, to_lamp), 0.0);
}

// Bends the brightest light towards white instead of clipping it, and leaves the rest as it is.
vec3 shouldered(vec3 light) {
    float peak = max(max(light.r, light.g), max(light.b, 0.8));
    float kept = 1.0 - 0.04 / (peak - 0.6);
    return mix(light * (kept / peak), vec3(kept), 1.0 - 1.0 / (0.2 * (peak - kept) + 1.0));
}

// Occlusion, which leaves `openness`, dims the surroundings and not the lamps, as in glTF.
vec3 studio_light(
    vec3 albedo, float metallic, float surely_metal, float roughness, float openness, vec3 normal, vec3 to_eye
) {
    roughness = max(roughness, 0.22);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float edge = grazing * grazing * grazing;
    float behind = max(dot(normal, RIM), 0.0);
    vec3 diffuse = openness * surroundings(normal, 1.0)
        + KEY_LIGHT * max(dot(normal, KEY) + 0.15, 0.0) / 1.15
        + FILL_LIGHT * max(dot(normal, FILL), 0.0)
        + RIM_LIGHT * behind;
    vec3 mirrored = mix(1.3, 1.0, surely_metal) * openness * surroundings(reflect(-to_eye, normal), roughness)
        + KEY_LIGHT * highlight(normal, to_eye, KEY, roughness)
        + FILL_LIGHT * highlight(normal, to_eye, FILL, roughness);
    // With no map, metals keep some diffuse light: files call a surface metal by default, and lamps leave it dark.
    float metal = metallic * mix(metallic, 1.0, surely_metal);
    diffuse *= 1.0 - mix(0.55, 1.0, surely_metal) * metal;
    vec3 reflectance = mix(vec3(0.03), mix(0.75, 1.0, surely_metal) * albedo, metal);
    reflectance += 0.2 * edge * grazing * (1.0 - roughness);
    return albedo * diffuse + reflectance * mirrored + openness * RIM_LIGHT * edge * (0.05 + 0.35 * behind);
}
