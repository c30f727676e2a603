// For each node: the potential, its lagging average, a number that is above 0 if the node is refractory, and
// how ready its cell is, from 0 at the end of the absolute refractory period to 1 at rest.
uniform sampler2DArray states;
uniform sampler2DArray nodes;
uniform float lagState;
// For each region: the potential above which a cell is refractory, the offset and the slope of its readiness,
// and the state in which that is linear.
uniform vec4 recovery[REGIONS];
out vec4 summary;

float stateAt(ivec2 at, int state) {
  return texelFetch(states, ivec3(at, state / 4), 0)[state % 4];
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 node = texelFetch(nodes, ivec3(at, 0), 0);
  vec4 rule = recovery[max(int(node.x), 0)];
  float potential = stateAt(at, 0);
  float readiness = rule.y + rule.z * stateAt(at, int(rule.w));
  bool isTissue = (int(node.y) & 1) == 1;
  summary = vec4(isTissue ? potential : -1e9, stateAt(at, int(lagState)),
                 max((potential - rule.x) / 50.0, -readiness), readiness);
}
