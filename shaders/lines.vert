#version 330 core

// Each segment is six floats of `ends`, and becomes a rectangle of six vertices.
uniform samplerBuffer ends;
uniform mat4 projection;
uniform vec4 cut;  // Times a position, it is negative where that is cut away.
uniform vec2 viewport;
uniform float width;

out float side;

vec4 endAt(int first) {
  return vec4(texelFetch(ends, first).r, texelFetch(ends, first + 1).r, texelFetch(ends, first + 2).r, 1.0);
}

void main() {
  const vec2 corners[6] =
      vec2[6](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
  vec2 corner = corners[gl_VertexID % 6];
  vec4 from = endAt(gl_VertexID / 6 * 6);
  vec4 to = endAt(gl_VertexID / 6 * 6 + 3);
  vec2 along = normalize((projection * (to - from)).xy * viewport + vec2(1e-4, 0.0));
  side = corner.y;
  vec4 end = corner.x < 0.0 ? from : to;
  gl_ClipDistance[0] = dot(cut, end);
  gl_Position = projection * end;
  gl_Position.xy += (0.5 * corner.x * along + corner.y * vec2(-along.y, along.x)) * width / viewport;
}
