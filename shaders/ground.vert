#include "view.glsl"
#include "corner.glsl"

out vec2 place;  // in ground radii, from its centre

void main() {
    place = 2.0 * corner() - 1.0;
    gl_Position = clip_from_room(ground_centre_m + ground_radius_m * vec3(place.x, 0.0, place.y));
}
