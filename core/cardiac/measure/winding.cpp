#include "core/cardiac/measure/winding.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {
namespace {

/// The plane through four corner values, about the middle of the square.
struct Plane {
  explicit Plane(const Corners& c)
      : mean((c[0] + c[1] + c[2] + c[3]) / 4),
        x((c[1] + c[2] - c[0] - c[3]) / 2),
        y((c[2] + c[3] - c[0] - c[1]) / 2) {}

  double mean;
  double x;
  double y;
};

}  // namespace

std::optional<Tip> tipInSquare(int x, int y, const Corners& now, const Corners& lag) {
  // Count the crossings of the half axis lag = 0, now > 0.
  int winding = 0;
  for (std::size_t from = 0; from < 4; ++from) {
    const std::size_t to = (from + 1) % 4;
    if ((lag[from] < 0) == (lag[to] < 0)) continue;
    const double cross = now[from] * lag[to] - now[to] * lag[from];
    if (lag[from] < 0 && cross > 0) ++winding;
    if (lag[to] < 0 && cross < 0) --winding;
  }
  if (winding == 0) return std::nullopt;

  const Plane a(now);
  const Plane b(lag);
  const double determinant = a.x * b.y - a.y * b.x;
  const auto position = [&](int node, double numerator) {
    return static_cast<float>(node + 0.5 +
                              (determinant == 0 ? 0 : std::clamp(numerator / determinant, -0.5, 0.5)));
  };
  return Tip{position(x, a.y * b.mean - b.y * a.mean), position(y, b.x * a.mean - a.x * b.mean), winding,
             static_cast<float>(std::atan2(a.y, a.x))};
}

}  // namespace rotorlab
