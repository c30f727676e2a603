// Copies the texels of the states that `wanted` lists into one row.
uniform sampler2DArray states;
uniform sampler2DArray wanted;
out vec4 copied;

void main() {
  copied = texelFetch(states, ivec3(texelFetch(wanted, ivec3(gl_FragCoord.x, 0, 0), 0).xyz), 0);
}
