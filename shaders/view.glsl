// What every pass knows: the stage, written once a frame, and the eye.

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
    mat4 room_from_eye;  // rigid, so that its transpose undoes its turn
    mat4 clip_from_eye;
    vec2 target_px;
};

#define eye_m room_from_eye[3].xyz

vec4 seen(vec3 position_m) {
    return vec4((position_m - eye_m) * mat3(room_from_eye), 1.0);
}

vec4 clip_from_room(vec3 position_m) {
    return clip_from_eye * seen(position_m);
}
