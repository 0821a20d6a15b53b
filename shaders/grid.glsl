// How much of a pixel the lines between whole numbers cover. They fade out before they crowd into moire.

float grid_lines(vec2 cells) {
    vec2 cells_a_pixel = max(fwidth(cells), 1e-6);
    vec2 away_px = abs(fract(cells + 0.5) - 0.5) / cells_a_pixel;
    vec2 cover = clamp(1.1 - away_px, 0.0, 1.0) * (1.0 - smoothstep(0.08, 0.35, cells_a_pixel));
    return max(cover.x, cover.y);
}
