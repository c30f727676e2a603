#version 330 core

in float side;

uniform vec4 colour;
uniform float width;

out vec4 painted;

void main() {
  painted = vec4(colour.rgb, colour.a * clamp((1.0 - abs(side)) * width / 1.5, 0.0, 1.0));
}
