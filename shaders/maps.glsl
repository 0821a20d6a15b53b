// A material at one pixel: its factors, times whichever maps this variant of the shader reads.

in vec3 normal;
in vec3 to_eye;
in vec3 uv_hidden;
centroid in vec4 colour;
flat in vec4 finish;  // metallic, roughness, the alpha from which it is solid, whether it is double-sided
flat in vec4 glow;    // emitted light, and whether it is unlit
flat in float winding;

#ifdef COLOUR_MAP
uniform sampler2D colour_map;
#endif

#ifdef DETAIL_MAPS
uniform sampler2D emission_map;
uniform sampler2D normal_map;
uniform sampler2D metal_roughness_map;
uniform sampler2D occlusion_map;

in vec4 tangent;         // zero if the file has none; w is the side of the bitangent
in vec4 uvs_a;           // of emission, and of normals
in vec4 uvs_b;           // of metal and roughness, and of occlusion
flat in vec3 strengths;  // of the normal map and of occlusion, and whether metal is mapped
#endif

struct Surface {
    vec4 colour;
    vec3 emitted;
    vec3 normal;  // of the front face
    float metallic;
    float roughness;
    float openness;      // to the light of its surroundings
    float surely_metal;  // 1 where a map says what is metal
};

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

#ifdef DETAIL_MAPS
// The ways in which the normal map's right and up run over the surface: the file's, or else from the derivatives.
mat3 tangent_frame(vec3 n) {
    vec3 across = -dFdx(to_eye), up = -dFdy(to_eye);
    vec2 uv_across = dFdx(uvs_a.zw), uv_up = dFdy(uvs_a.zw);
    if (abs(tangent.w) > 0.5) {
        vec3 t = unit(tangent.xyz - n * dot(n, tangent.xyz));
        return mat3(t, cross(n, t) * sign(tangent.w), n);
    }
    vec3 a = cross(up, n), b = cross(n, across);
    float side = dot(a, across) < 0.0 ? -1.0 : 1.0;
    // In glTF v runs down the image.
    return mat3(side * unit(a * uv_across.x + b * uv_up.x), -side * unit(a * uv_across.y + b * uv_up.y), n);
}
#endif

Surface surface() {
    Surface own = Surface(colour, glow.rgb, unit(normal), finish.x, finish.y, 1.0, 0.0);
#ifdef COLOUR_MAP
    own.colour *= texture(colour_map, uv_hidden.xy);
#endif
#ifdef DETAIL_MAPS
    own.emitted *= texture(emission_map, uvs_a.xy).rgb;
    vec3 bump = (2.0 * texture(normal_map, uvs_a.zw).xyz - 1.0) * vec3(strengths.xx, 1.0);
    own.normal = unit(tangent_frame(own.normal) * vec3(bump.xy, max(bump.z, 1e-3)));
    vec2 roughness_metal = texture(metal_roughness_map, uvs_b.xy).gb;
    own.roughness *= roughness_metal.x;
    own.metallic *= roughness_metal.y;
    own.openness = mix(1.0, texture(occlusion_map, uvs_b.zw).r, strengths.y);
    own.surely_metal = strengths.z;
#endif
    return own;
}
