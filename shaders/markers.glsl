// The table of markers, one number an entry. It begins with where its last three lists start. Then come:
//   for each sphere: centre and radius; colour; how solid it is, its ring's progress, and whether it is on top
//   for each label: its place, and its width over its height; colour
//   for each point of a line: colour; its line's first and last point, whether it fades and is on top; width
//   for each point of a line: position
#include "table.glsl"

uniform sampler2D markers;

float number_at(int index) {
    return entry(markers, index).x;
}

vec3 three_at(int index) {
    return vec3(number_at(index), number_at(index + 1), number_at(index + 2));
}

vec4 four_at(int index) {
    return vec4(three_at(index), number_at(index + 3));
}

int sphere_row(int sphere) {
    return 3 + 11 * sphere;
}

int label_row(int label) {
    return int(number_at(0)) + 8 * label;
}

int style_row(int point) {
    return int(number_at(1)) + 9 * point;
}

int position_row(int point) {
    return int(number_at(2)) + 3 * point;
}

// How much shows of what is inside or behind the creature. The step at its skin tells how deep a cursor is.
const float THROUGH_SOLID = 0.3, THROUGH_GHOST = 0.5;
