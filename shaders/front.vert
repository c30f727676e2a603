#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform mat4 projection;
uniform mat3 rotation;
uniform vec4 cut;  // Times a position, it is negative where that is cut away.

out vec3 facing;

void main() {
  facing = rotation * normal;
  gl_ClipDistance[0] = dot(cut, vec4(position, 1.0));
  gl_Position = projection * vec4(position, 1.0);
}
