// Morphs and skins each vertex once a frame, into a buffer that the shadow and both eyes then draw.
#include "table.glsl"

uniform mat4 room_from_model;
uniform sampler2D skin_matrices;  // for each binding: four rows
uniform sampler2D binding_looks;  // for each binding: its premultiplied tint, then whether it is hidden
uniform sampler2D influences;     // a binding and its weight
uniform sampler2D morph_deltas;   // a displacement and the index of its weight, then the normal's
uniform sampler2D morph_weights;

in vec3 bound_position;
in vec3 bound_normal;
in vec4 bound_tangent;
in ivec4 spans;  // this vertex's start and stop among the influences, then among the morph deltas

out vec4 posed_position;  // room space; w is how hidden it is
out vec4 posed_normal;    // room space; w is -1 where a negative scale has reversed the winding
out vec4 posed_tangent;   // room space; w is the side of the bitangent, or 0 if there is none
out vec4 posed_tint;

// So that products of its entries stay within a float's range, whatever the file's units.
mat3 scaled_to_one(mat3 linear) {
    vec3 extent = abs(linear[0]) + abs(linear[1]) + abs(linear[2]);
    return linear / max(extent.x + extent.y + extent.z, 1e-30);
}

void main() {
    vec3 position = bound_position, normal = bound_normal;
    for (int i = spans.z; i < spans.w; i++) {
        vec4 delta = entry(morph_deltas, 2 * i);
        float weight = entry(morph_weights, int(delta.w)).x;
        position += weight * delta.xyz;
        normal += weight * entry(morph_deltas, 2 * i + 1).xyz;
    }

    mat3x4 rows = mat3x4(0.0);
    float hidden = 0.0;
    posed_tint = vec4(0.0);
    for (int i = spans.x; i < spans.y; i++) {
        vec2 influence = entry(influences, i).xy;
        int binding = int(influence.x);
        for (int row = 0; row < 3; row++) {
            rows[row] += influence.y * entry(skin_matrices, 4 * binding + row);
        }
        posed_tint += influence.y * entry(binding_looks, 2 * binding);
        hidden += influence.y * entry(binding_looks, 2 * binding + 1).x;
    }
    posed_position = vec4((room_from_model * vec4(vec4(position, 1.0) * rows, 1.0)).xyz, hidden);

    // Cofactors carry normals through uneven scale.
    mat3 linear = scaled_to_one(mat3(room_from_model) * transpose(mat3(rows)));
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    normal = cofactors * normal * (dot(linear[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
    // The heaviest binding decides, as a blend of sharply twisted joints can reflect where none of them does.
    int heaviest = 4 * int(entry(influences, spans.x).x);
    mat3 own = mat3(entry(skin_matrices, heaviest).xyz, entry(skin_matrices, heaviest + 1).xyz,
        entry(skin_matrices, heaviest + 2).xyz);
    float winding = determinant(scaled_to_one(own)) < 0.0 ? -1.0 : 1.0;
    vec3 tangent = linear * bound_tangent.xyz;
    posed_tangent = vec4(tangent / max(length(tangent), 1e-15), bound_tangent.w * winding);
    posed_normal = vec4(normal / max(length(normal), 1e-15), winding);
}
