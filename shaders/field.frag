// Takes the place of the texture stage in VTK's fragment shader.
// Interpolates between nodes, leaving out those outside the domain (NaN), which are hatched.
ivec2 nodeCount = textureSize(fieldValues, 0);
vec2 place = clamp(tcoordVCVSOutput * vec2(nodeCount) - 0.5, vec2(0.0), vec2(nodeCount - 1));
ivec2 below = ivec2(place);
ivec2 above = min(below + 1, nodeCount - 1);
vec2 upper = place - vec2(below);
vec2 lower = 1.0 - upper;

vec4 corners =
    vec4(texelFetch(fieldValues, below, 0).r, texelFetch(fieldValues, ivec2(above.x, below.y), 0).r,
         texelFetch(fieldValues, ivec2(below.x, above.y), 0).r, texelFetch(fieldValues, above, 0).r);
bvec4 outside = isnan(corners);
vec4 weights = mix(vec4(lower.x, upper.x, lower.x, upper.x) * vec4(lower.yy, upper.yy), vec4(0.0), outside);
float inside = dot(weights, vec4(1.0));
corners = mix(corners, vec4(0.0), outside);

// Between categories, and where a phase wraps round, the colours in between mean nothing. Take the nearest
// node.
float spread = max(max(corners.x, corners.y), max(corners.z, corners.w)) -
               min(min(corners.x, corners.y), min(corners.z, corners.w));
if (hasCategories != 0 || (isCyclic != 0 && spread > 0.75 * (highest - lowest)))
  weights *= step(max(max(weights.x, weights.y), max(weights.z, weights.w)), weights);
float value = dot(weights, corners) / max(dot(weights, vec4(1.0)), 1e-6);

float level = clamp((value - lowest) / (highest - lowest), 0.0, 1.0);
vec3 mapped = texelFetch(colourMap, ivec2(level * 255.0 + 0.5, 0), 0).rgb;
if (contourStep > 0.0) {
  float steps = value / contourStep;
  float stepsInPixel = max(fwidth(steps), 1e-6);
  float cover = 1.0 - smoothstep(0.2 * scale, 0.2 * scale + 0.9, abs(steps - round(steps)) / stepsInPixel);
  // Crowded lines would hide the colours, so they fade.
  cover *= 1.0 - smoothstep(0.2, 0.4, stepsInPixel * scale);
  bool isOnDark = round(steps) * contourStep < mix(lowest, highest, 0.4);
  mapped = mix(mapped, vec3(isOnDark ? 0.75 : 0.1), cover);
}
if (hasShade != 0) {
  vec4 shades =
      vec4(texelFetch(shadeValues, below, 0).r, texelFetch(shadeValues, ivec2(above.x, below.y), 0).r,
           texelFetch(shadeValues, ivec2(below.x, above.y), 0).r, texelFetch(shadeValues, above, 0).r);
  float shade = dot(weights, mix(shades, vec4(0.0), isnan(shades)));
  // The dots lie on a diagonal lattice, and are dark on bright colours and bright on dark ones.
  vec2 inCell = fract(mat2(1.0, 1.0, 1.0, -1.0) * gl_FragCoord.xy / (12.0 * scale)) - 0.5;
  float dots = 1.0 - smoothstep(0.8 * scale, 0.8 * scale + 1.0, 8.5 * scale * length(inCell));
  float edge = 1.0 - smoothstep(0.3 * scale, 0.3 * scale + 1.0, abs(shade) / max(fwidth(shade), 1e-9));
  vec3 ink = vec3(dot(mapped, vec3(0.3, 0.6, 0.1)) > 0.4 ? 0.1 : 0.85);
  mapped = mix(mapped, ink, 0.6 * max(shade > 0.0 ? dots : 0.0, level < 0.3 ? edge : 0.0));
}
vec3 hatched = vec3(0.40, 0.42, 0.46) + 0.08 * step(fract((gl_FragCoord.x + gl_FragCoord.y) / 10.0), 0.3);
gl_FragData[0] = vec4(inside < 0.5 ? hatched : mapped, 1.0);
