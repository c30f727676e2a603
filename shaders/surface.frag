#version 330 core

in vec3 facing;
in vec2 valueAndWeight;
flat in float faceMaterial;
flat in float cornerValue;

uniform sampler1D colourMap;
uniform vec2 range;
uniform float contourStep;  // 0 for none.
uniform float scale;
uniform bool hasCategories;
uniform bool isGhost;
uniform bool isLit;  // If not, it has exactly the colours of the colour bar.

out vec4 colour;

// As Solid::Material.
const float marked = 2.0;
const float inert = 3.0;

void main() {
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  float rim = 1.0 - abs(normal.z);
  if (isGhost) {
    colour = vec4(vec3(0.5, 0.58, 0.75) * (0.1 + 0.3 * rim * rim) + (faceMaterial == inert ? 0.2 : 0.0), 1.0);
    return;
  }

  float value = hasCategories ? cornerValue : valueAndWeight.x / max(valueAndWeight.y, 1e-6);
  float level = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
  vec3 paint = texelFetch(colourMap, int(level * 255.0 + 0.5), 0).rgb;
  if (contourStep > 0.0) {
    float steps = value / contourStep;
    float pixelsFromLine = abs(fract(steps + 0.5) - 0.5) / max(fwidth(steps), 1e-6);
    paint = mix(vec3(level < 0.4 ? 0.75 : 0.1), paint,
                smoothstep(0.2 * scale, 0.2 * scale + 0.9, pixelsFromLine));
  }
  if (valueAndWeight.y < 0.5) paint = vec3(0.24, 0.26, 0.3);

  float stripe = step(fract((gl_FragCoord.x + gl_FragCoord.y) / (10.0 * scale)), 0.3);
  if (faceMaterial == marked) paint = mix(paint, vec3(0.55, 0.58, 0.62), 0.12 + 0.25 * stripe);
  if (faceMaterial == inert) paint = vec3(0.5, 0.52, 0.56);

  // The sheen shows the shape where the colours are dark.
  float lit = max(dot(normal, normalize(vec3(-0.3, 0.45, 0.85))), 0.0);
  float shine = lit * lit * lit * lit;
  colour = vec4(paint * (0.55 + 0.45 * lit) + vec3(0.07, 0.08, 0.11) * (1.6 * shine + 2.6 * rim * rim), 1.0);
  if (!isLit) colour.rgb = paint;
}
