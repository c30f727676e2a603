#version 330 core

in vec3 facing;
in vec2 valueAndWeight;
in vec2 markedAndInert;
in float behindCut;  // 0 without a cut.
in float dotted;
flat in float cornerValue;

uniform sampler1D colourMap;
uniform vec2 range;
uniform float contourStep;  // 0 for none.
uniform float scale;
uniform float radius;  // Of the solid.
uniform vec4 plain;    // Unless it is clear, it takes the place of the field's colours.
uniform bool hasCategories;
uniform bool isGhost;
uniform bool isLit;  // If not, it has exactly the colours of the colour bar.

out vec4 colour;

void main() {
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  float rim = 1.0 - abs(normal.z);
  vec2 material = smoothstep(-1.0, 1.0, (markedAndInert - 0.45) / max(0.7 * fwidth(markedAndInert), 1e-4));
  if (isGhost) {
    colour = vec4(vec3(0.5, 0.58, 0.75) * (0.1 + 0.3 * rim * rim) + 0.2 * material.y, 1.0);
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
  if (valueAndWeight.y < 0.3) paint = vec3(0.24, 0.26, 0.3);
  // The darkest colours would vanish on a dark background, and hide the shape on any.
  if (isLit) paint += vec3(0.2, 0.23, 0.3) * max(1.0 - dot(paint, vec3(0.3, 0.6, 0.1)) / 0.3, 0.0);

  if (dotted > 0.0) {
    vec2 inCell = fract(mat2(1.0, 1.0, 1.0, -1.0) * gl_FragCoord.xy / (10.0 * scale)) - 0.5;
    float dots = 1.0 - smoothstep(0.9 * scale, 0.9 * scale + 1.0, 7.0 * scale * length(inCell));
    paint = mix(paint, vec3(dot(paint, vec3(0.3, 0.6, 0.1)) > 0.45 ? 0.1 : 0.95), 0.7 * dots);
  }
  float stripe = step(fract((gl_FragCoord.x + gl_FragCoord.y) / (10.0 * scale)), 0.3);
  paint = mix(paint, vec3(0.55, 0.58, 0.62), material.x * (0.12 + 0.25 * stripe));
  paint = mix(paint, vec3(0.74, 0.73, 0.69), material.y);
  if (plain.a > 0.0) paint = plain.rgb * (gl_FrontFacing ? 1.0 : 0.7);

  // A lamp above and to the left, a weak one from below, and a highlight. What lies behind a cut is in shade.
  float key = max(dot(normal, vec3(-0.36, 0.48, 0.8)), 0.0);
  float fill = max(dot(normal, vec3(0.66, -0.45, 0.6)), 0.0);
  float highlight = pow(max(dot(normal, vec3(-0.3, 0.4, 0.866)), 0.0), 36.0);
  float shade = 1.0 - 0.16 * step(1e-3 * radius, behindCut) - 0.2 * min(2.5 * behindCut / radius, 1.0);
  colour =
      vec4(shade * (paint * (0.36 + 0.6 * key + 0.18 * fill) + 0.14 * highlight) + 0.07 * rim * rim, 1.0);
  if (!isLit) colour.rgb = paint;
}
