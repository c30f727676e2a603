#version 330 core

// Each wire is eight floats of `wires`: its ends, its width and its glow. It becomes a rectangle of six
// vertices.
uniform samplerBuffer wires;
uniform mat4 projection;
uniform vec4 cut;  // Times a position, it is negative where that is cut away.
uniform vec2 viewport;

out vec2 offset;  // In pixels from the wire's middle, along it and across.
flat out vec2 halfSize;
flat out float glow;

float part(int index) {
  return texelFetch(wires, gl_VertexID / 6 * 8 + index).r;
}

void main() {
  const vec2 corners[6] =
      vec2[6](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
  vec2 corner = corners[gl_VertexID % 6];
  vec4 from = vec4(part(0), part(1), part(2), 1.0);
  vec4 to = vec4(part(3), part(4), part(5), 1.0);
  float width = part(6);
  glow = part(7);

  mat4 rows = transpose(projection);
  vec2 run = (projection * (to - from)).xy * viewport / 2.0 + vec2(1e-4, 0.0);
  halfSize = vec2(length(run), max(width * length(rows[0].xyz) * viewport.x / 2.0, 1.0)) / 2.0;
  float reach = halfSize.y + 1.0;
  offset = corner * (vec2(halfSize.x, 0.0) + reach);
  vec2 along = normalize(run);
  vec4 end = corner.x < 0.0 ? from : to;
  gl_Position = projection * end;
  gl_Position.xy += (corner.x * along + corner.y * vec2(-along.y, along.x)) * reach * 2.0 / viewport;
  // It is as thick as it is wide, and so stands out of the wall.
  gl_Position.z -= (0.3 + 0.6 * width) * length(rows[2].xyz);
  gl_ClipDistance[0] = dot(cut, end) + width;
}
