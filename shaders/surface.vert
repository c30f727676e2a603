#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 material;
layout(location = 3) in int valueIndex;
layout(location = 4) in int otherIndex;
layout(location = 5) in float share;

uniform mat4 projection;
uniform mat3 rotation;
uniform vec4 cut;  // Times a position, it is negative where that is cut away.
uniform samplerBuffer values;
uniform samplerBuffer shades;
uniform bool hasShade;
uniform float leastForLog;  // 0 on a linear scale.

out vec3 facing;
out vec2 valueAndWeight;  // A node without a value weighs nothing.
out vec2 markedAndInert;
out float behindCut;
out float dotted;            // Above 0 where the surface is dotted.
flat out float cornerValue;  // Of one corner, for a field whose values must not be interpolated.

vec2 weighedValueAt(int index) {
  float value = texelFetch(values, index).r;
  return isnan(value) ? vec2(0.0) : vec2(leastForLog > 0.0 ? log(max(value, leastForLog)) : value, 1.0);
}

float shadeAt(int index) {
  float shade = texelFetch(shades, index).r;
  return isnan(shade) ? 0.0 : shade;
}

void main() {
  vec2 own = weighedValueAt(valueIndex);
  vec2 other = share > 0.0 ? weighedValueAt(otherIndex) : own;
  valueAndWeight = share > 0.0 ? mix(own, other, share) : own;
  dotted = hasShade ? mix(shadeAt(valueIndex), shadeAt(share > 0.0 ? otherIndex : valueIndex), share) : 0.0;
  facing = rotation * normal;
  markedAndInert = material;
  gl_ClipDistance[0] = dot(cut, vec4(position, 1.0));
  behindCut = cut.xyz == vec3(0.0) ? 0.0 : gl_ClipDistance[0];
  cornerValue = share > 0.5 ? other.x : own.x;
  gl_Position = projection * vec4(position, 1.0);
}
