// A list of any length, folded into the rows of a texture 4,096 wide.

vec4 entry(sampler2D table, int index) {
    return texelFetch(table, ivec2(index & 4095, index >> 12), 0);
}
