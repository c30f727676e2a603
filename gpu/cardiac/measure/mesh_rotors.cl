// Tips on the triangles of a mesh, as in core/cardiac/measure/mesh_rotors.cpp. It follows winding.cl.

// The weights of the second corner and the third at the tip, and its sense, which is 0 if there is none.
static float3 tipInTriangle(scalar now0, scalar now1, scalar now2, scalar lag0, scalar lag1, scalar lag2) {
  const int winding =
      crossing(now0, lag0, now1, lag1) + crossing(now1, lag1, now2, lag2) + crossing(now2, lag2, now0, lag0);
  if (winding == 0) return (float3)(0);
  const scalar second = now2 * lag0 - now0 * lag2;
  const scalar third = now0 * lag1 - now1 * lag0;
  const scalar sum = (now1 * lag2 - now2 * lag1) + second + third;
  return (float3)(clamp((float)(second / sum), 0.0f, 1.0f), clamp((float)(third / sum), 0.0f, 1.0f),
                  (float)winding);
}
