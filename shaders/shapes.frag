#version 330 core

in vec2 offset;
flat in vec2 halfSize;
flat in float size;  // For a box, the size of a logical pixel; for any other shape, its radius.
flat in vec3 paint;
flat in int kind;

uniform vec4 background;

out vec4 colour;

const int ring = 3;
const int box = 4;

void main() {
  float narrowest = min(halfSize.x, halfSize.y);
  float radius = kind == box ? min(0.4 * narrowest, 16.0 * size) : size;
  vec2 beyond = abs(offset) - halfSize + radius;
  float depth = radius - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
  vec3 inside = paint;
  // A large box is pale inside, for its text and its children; a small one is all colour.
  if (kind == box)
    inside = mix(background.rgb, paint, mix(0.9, 0.13, smoothstep(3.0, 14.0, narrowest / size)));
  if (kind == ring) inside = background.rgb;
  float rim = kind == box ? 1.8 * size : 0.4 * size;
  colour = vec4(mix(paint, inside, clamp(depth - rim + 0.5, 0.0, 1.0)), clamp(depth + 0.5, 0.0, 1.0));
}
