#include "lib/formats/text_surfaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Walks a text in which each line is a keyword and its arguments.
class KeywordLines {
 public:
  KeywordLines(std::string_view text, std::string origin) : rest_(text), origin_(std::move(origin)) {}

  /// Goes to the next line that has words. A backslash at its end joins the following line to it.
  bool next() {
    words_.clear();
    for (bool goesOn = true; goesOn && !rest_.empty();) {
      const std::string_view whole = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(whole.size() + 1, rest_.size()));
      ++line_;
      const std::string_view line = trim(whole.substr(0, whole.find('#')));
      const bool isJoined = line.ends_with('\\');
      addWords(line.substr(0, line.size() - (isJoined ? 1 : 0)));
      goesOn = isJoined || words_.empty();
    }
    return !words_.empty();
  }

  std::string keyword() const { return lowerCase(words_[0]); }
  std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }

  double number(std::string_view word) const {
    const std::optional<double> value = parseNumber(word);
    if (!value) fail(whyNotANumber(word.substr(0, longestQuote)));
    return *value;
  }

  /// Further numbers, such as a colour, are allowed after the three.
  Point point() const {
    if (words_.size() < 4) fail("a point needs three numbers, with spaces between them");
    return {number(words_[1]), number(words_[2]), number(words_[3])};
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("{}:{}", origin_, line_), cause + ". Export the surface again.");
  }

 private:
  static constexpr std::size_t longestQuote = 60;

  void addWords(std::string_view line) {
    for (line = trim(line); !line.empty(); line = trim(line.substr(words_.back().size())))
      words_.push_back(line.substr(0, line.find_first_of(" \t")));
  }

  std::string_view rest_;
  std::string origin_;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
};

/// A corner is point/texture/normal. Points count from 1, or backwards from the latest if negative.
std::size_t pointOfCorner(std::string_view corner, std::size_t pointsSoFar, const KeywordLines& lines) {
  constexpr double mostPoints = 1e10;
  const double given = lines.number(corner.substr(0, corner.find('/')));
  const double index = given < 0 ? static_cast<double>(pointsSoFar) + given : given - 1;
  if (index < 0 || index > mostPoints || index != std::floor(index))
    lines.fail(fmt::format("a face names the point {}, which the file does not have", given));
  return static_cast<std::size_t>(index);
}

}  // namespace

Surface parseObj(std::string_view text, const std::string& origin) {
  Surface surface;
  for (KeywordLines lines(text, origin); lines.next();) {
    const std::string keyword = lines.keyword();
    if (keyword == "v") surface.points.push_back(lines.point());
    if (keyword == "surf") lines.fail("free-form surfaces are not read, only faces");
    if (keyword != "f") continue;
    std::vector<std::size_t> corners(lines.arguments().size());
    if (corners.size() < 3) lines.fail("a face needs at least three corners");
    std::ranges::transform(lines.arguments(), corners.begin(), [&](std::string_view corner) {
      return pointOfCorner(corner, surface.points.size(), lines);
    });
    surface.addPolygon(corners);
  }
  return surface;
}

Surface parseTextStl(std::string_view text, const std::string& origin) {
  // The format has single precision, so a corner that is printed with other last digits is the same corner.
  const auto single = [](double value) -> double { return static_cast<float>(value); };
  Surface surface;
  std::vector<std::size_t> corners;
  KeywordLines lines(text, origin);
  while (lines.next()) {
    if (lines.keyword() == "vertex") {
      const Point point = lines.point();
      corners.push_back(surface.points.size());
      surface.points.push_back({single(point.x), single(point.y), single(point.z)});
    } else if (lines.keyword() == "endloop") {
      if (corners.size() != 3) lines.fail(fmt::format("a facet has {} corners, and needs 3", corners.size()));
      surface.addPolygon(corners);
      corners.clear();
    }
  }
  if (!corners.empty()) lines.fail("the file ends in the middle of a facet");
  return surface;
}

}  // namespace rotorlab
