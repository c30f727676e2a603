#version 330 core

in vec3 facing;

uniform sampler1D colourMap;

out vec4 colour;

// A film that glows: brighter where it is seen edge on, and lighter from ahead than from behind.
void main() {
  vec3 normal = facing / max(length(facing), 1e-9);
  float rim = 1.0 - abs(normal.z);
  vec3 paint = texelFetch(colourMap, normal.z > 0.0 ? 205 : 160, 0).rgb;
  colour = vec4(paint * (0.38 + 0.45 * rim * rim), 1.0);
}
