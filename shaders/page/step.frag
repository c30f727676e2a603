// One time step of a sheet or a cable in a web page. The cell compiler's code follows it, and defines
// react(). A model with more states than one pass can write takes several passes, each with its own
// FIRST_OUTPUT.
uniform sampler2DArray states;
// The node's region, or -1; 1 if it is tissue, plus 2 if it is blocked; what a stimulus adds; and its
// ceiling.
uniform sampler2DArray nodes;
uniform sampler2DArray weights;
uniform float diffusion;
uniform float lagWeight;
layout(std140) uniform Constants {
  vec4 uniforms[CONSTANTS];
};
layout(location = 0) out vec4 next[OUTPUTS];

// (exp(x) - 1) / x
float exprel(float x) {
  return abs(x) < 0.125 ? 1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0)) : (exp(x) - 1.0) / x;
}

// GLSL leaves pow() undefined unless the base is positive.
float power(float base, float exponent) {
  if (base == 0.0) return exponent == 0.0 ? 1.0 : 0.0;
  return (base < 0.0 && mod(exponent, 2.0) == 1.0 ? -1.0 : 1.0) * pow(abs(base), exponent);
}

void react(int region, inout vec4 y[LAYERS], float open);

float potentialAt(int x, int y) {
  return texelFetch(states, ivec3(x, y, 0), 0).x;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  // Every edge wraps round. Beyond one that is not periodic, the weight is 0.
  ivec2 last = textureSize(states, 0).xy - 1;
  ivec2 low = ivec2(at.x == 0 ? last.x : at.x - 1, at.y == 0 ? last.y : at.y - 1);
  ivec2 high = ivec2(at.x == last.x ? 0 : at.x + 1, at.y == last.y ? 0 : at.y + 1);

  vec4 y[LAYERS];
  for (int layer = 0; layer < LAYERS; ++layer) y[layer] = texelFetch(states, ivec3(at, layer), 0);
  vec4 beside = vec4(potentialAt(low.x, at.y), potentialAt(high.x, at.y), potentialAt(at.x, low.y),
                     potentialAt(at.x, high.y));
  float flux = dot(texelFetch(weights, ivec3(at, 0), 0), beside - y[0].x);
#if SLANTS
  vec4 diagonal = vec4(potentialAt(low.x, low.y), potentialAt(low.x, high.y), potentialAt(high.x, low.y),
                       potentialAt(high.x, high.y));
  flux += dot(texelFetch(weights, ivec3(at, 1), 0), diagonal - y[0].x);
#endif

  vec4 node = texelFetch(nodes, ivec3(at, 0), 0);
  LAG += lagWeight * (y[0].x - LAG);
  react(int(node.x), y, node.y < 2.0 ? 1.0 : 0.0);
  y[0].x += diffusion * flux;
  if (node.z != 0.0 && y[0].x < node.w) y[0].x = min(y[0].x + node.z, node.w);

  next[0] = y[FIRST_OUTPUT];
#if OUTPUTS > 1
  next[1] = y[FIRST_OUTPUT + 1];
#endif
#if OUTPUTS > 2
  next[2] = y[FIRST_OUTPUT + 2];
#endif
#if OUTPUTS > 3
  next[3] = y[FIRST_OUTPUT + 3];
#endif
}
