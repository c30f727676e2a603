// Finds the point of a square round which the phase winds. Corners go anticlockwise from the lower left.

// The plane through the corners: its value in the middle, and its slopes along x and y.
INLINE scalar4 planeOf(scalar4 c) {
  return (scalar4)((c.x + c.y + c.z + c.w) / 4, (c.y + c.z - c.x - c.w) / 2, (c.z + c.w - c.x - c.y) / 2, 0);
}

// As in core/cardiac/measure/winding.cpp.
INLINE int crossing(scalar nowFrom, scalar lagFrom, scalar nowTo, scalar lagTo) {
  if ((lagFrom < 0) == (lagTo < 0)) return 0;
  const scalar first = nowFrom * lagTo;
  const scalar second = nowTo * lagFrom;
  return (lagFrom < 0 && first > second) - (lagTo < 0 && first < second);
}

// Its position within the square, its sense, which is 0 if there is no tip, and the angle of the gradient.
static float4 tipInSquare(scalar4 now, scalar4 lag) {
  const int winding = crossing(now.x, lag.x, now.y, lag.y) + crossing(now.y, lag.y, now.z, lag.z) +
                      crossing(now.z, lag.z, now.w, lag.w) + crossing(now.w, lag.w, now.x, lag.x);
  const scalar4 a = planeOf(now);
  const scalar4 b = planeOf(lag);
  const scalar determinant = a.y * b.z - a.z * b.y;
  const float2 shift = (float2)((a.z * b.x - b.z * a.x) / determinant, (b.y * a.x - a.y * b.x) / determinant);
  return (float4)(0.5f + (determinant == 0 ? (float2)(0) : clamp(shift, -0.5f, 0.5f)), winding,
                  winding == 0 ? 0 : atan2((float)a.z, (float)a.y));
}
