#version 330 core

in vec2 offset;
flat in vec2 halfSize;
flat in float glow;  // Negative if the wire is cut.

out vec4 colour;

void main() {
  float fromAxis = length(vec2(max(abs(offset.x) - halfSize.x, 0.0), offset.y));
  vec3 resting = vec3(0.8, 0.78, 0.66);
  vec3 paint = mix(resting, vec3(0.05, 0.62, 0.95), smoothstep(0.0, 0.45, glow));
  paint = mix(paint, vec3(0.45, 1.0, 1.0), smoothstep(0.8, 0.97, glow));
  if (glow < 0.0) paint = vec3(0.85, 0.25, 1.0);
  float edge = min(abs(offset.y) / max(halfSize.y, 1.5), 1.0);
  colour = vec4(paint * (1.0 - 0.3 * edge * edge), clamp(halfSize.y + 0.5 - fromAxis, 0.0, 1.0));
}
