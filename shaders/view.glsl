// What every pass knows: the stage, written once a frame, and the eye, written once for each.

layout(std140) uniform Stage {
    vec3 ground_centre_m;
    float ground_radius_m;
    vec2 ground_scroll_m;
    float ground_cell_m;
    float ghost;
    float in_room;
    float lamps_yaw;  // in a room, about +Y
    float ground_heading;
    float sunk_below_m;  // skin under this height is marked
};

layout(std140, row_major) uniform View {
    mat4 eye_from_room;
    mat4 clip_from_eye;
    vec3 eye_m;
    vec2 target_px;
};

vec4 clip_from_room(vec3 position_m) {
    return clip_from_eye * (eye_from_room * vec4(position_m, 1.0));
}
