// Colours one state of the tissue, with dots where it is refractory and hatching where there is none.
uniform sampler2DArray states;
uniform sampler2DArray summary;
uniform sampler2DArray colours;
uniform float state;
uniform float lowest;
uniform float highest;
uniform float showsDots;
uniform float scale;  // Device pixels in a CSS pixel.
in vec2 share;
out vec4 colour;

void main() {
  ivec2 count = textureSize(states, 0).xy;
  vec2 place = clamp(share * vec2(count) - 0.5, vec2(0.0), vec2(count - 1));
  // The value, how refractory the tissue is, and the weight of the corners that are tissue.
  vec3 sum = vec3(0.0);
  for (int corner = 0; corner < 4; ++corner) {
    ivec2 offset = ivec2(corner & 1, corner >> 1);
    ivec2 at = min(ivec2(place) + offset, count - 1);
    vec2 weight = mix(1.0 - fract(place), fract(place), vec2(offset));
    vec4 node = texelFetch(summary, ivec3(at, 0), 0);
    float value = texelFetch(states, ivec3(at, int(state) / 4), 0)[int(state) % 4];
    if (node.x > -1e8) sum += weight.x * weight.y * vec3(value, node.z, 1.0);
  }
  float level = clamp((sum.x / max(sum.z, 1e-6) - lowest) / (highest - lowest), 0.0, 1.0);
  int lastStop = textureSize(colours, 0).x - 1;
  float stop = level * float(lastStop);
  vec3 mapped = mix(texelFetch(colours, ivec3(stop, 0, 0), 0).rgb,
                    texelFetch(colours, ivec3(min(int(stop) + 1, lastStop), 0, 0), 0).rgb, fract(stop));

  // The dots lie on a diagonal lattice, and are dark on bright colours and bright on dark ones.
  vec2 inCell = fract(mat2(1.0, 1.0, 1.0, -1.0) * gl_FragCoord.xy / (12.0 * scale)) - 0.5;
  float dots = 1.0 - smoothstep(0.8 * scale, 0.8 * scale + 1.0, 8.5 * scale * length(inCell));
  float edge = 1.0 - smoothstep(0.3 * scale, 0.3 * scale + 1.0, abs(sum.y) / max(fwidth(sum.y), 1e-9));
  vec3 ink = vec3(dot(mapped, vec3(0.3, 0.6, 0.1)) > 0.4 ? 0.1 : 0.85);
  mapped = mix(mapped, ink, 0.6 * showsDots * max(sum.y > 0.0 ? dots : 0.0, level < 0.3 ? edge : 0.0));

  float stripe = step(fract((gl_FragCoord.x + gl_FragCoord.y) / (10.0 * scale)), 0.3);
  colour = vec4(sum.z < 0.5 ? vec3(0.40, 0.42, 0.46) + 0.08 * stripe : mapped, 1.0);
}
