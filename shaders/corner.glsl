// The corners of the unit square, for a strip of four vertices with no buffer.

vec2 corner() {
    return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
}

// A number that the draw call chose, by its first vertex.
int square() {
    return gl_VertexID >> 2;
}
