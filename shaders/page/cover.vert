// One triangle that covers the viewport. `share` runs from 0 to 1 across it.
out vec2 share;

void main() {
  share = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
  gl_Position = vec4(2.0 * share - 1.0, 0.0, 1.0);
}
