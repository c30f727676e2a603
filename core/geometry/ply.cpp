#include "core/geometry/ply.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

struct PlyType {
  enum class Kind : std::uint8_t { Signed, Unsigned, Real };

  std::size_t size = 0;  ///< 0 for none.
  Kind kind = Kind::Signed;
};

struct PlyProperty {
  std::string name;
  PlyType type;
  PlyType lengthType;  ///< Of a list.
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, std::string origin) : rest_(bytes), origin_(std::move(origin)) {}

  Surface read() {
    Surface surface;
    for (const PlyElement& element : readHeader()) {
      for (std::size_t index = 0; index < element.count && !element.properties.empty(); ++index) {
        element_ = element.name;
        index_ = index;
        readItem(element, surface);
      }
    }
    return surface;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    const std::string place = element_.empty() ? "the header" : fmt::format("{} {}", element_, index_ + 1);
    throw InputError(origin_,
                     fmt::format("cannot be read as a PLY file: in {}, {}. Export it again.", place, cause));
  }

  std::string word() {
    constexpr std::string_view blanks = " \t\r\n";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    if (rest_.empty()) fail("the file ends too soon");
    const std::string_view found = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(found.size());
    return lowerCase(found.substr(0, 100));
  }

  void skipLine() { rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size() - 1) + 1); }

  double textNumber() {
    const std::string text = word();
    const std::optional<double> value = parseNumber(text);
    if (!value) fail(whyNotANumber(text));
    return *value;
  }

  std::size_t asCount(double value) const {
    if (value < 0 || value > 1e10 || value != std::floor(value))
      fail(fmt::format("{} is not a count or an index", value));
    return static_cast<std::size_t>(value);
  }

  PlyType typeNamed(const std::string& name) const {
    using enum PlyType::Kind;
    static const std::map<std::string, PlyType> types = {
        {"char", {1, Signed}},  {"int8", {1, Signed}},  {"uchar", {1, Unsigned}},  {"uint8", {1, Unsigned}},
        {"short", {2, Signed}}, {"int16", {2, Signed}}, {"ushort", {2, Unsigned}}, {"uint16", {2, Unsigned}},
        {"int", {4, Signed}},   {"int32", {4, Signed}}, {"uint", {4, Unsigned}},   {"uint32", {4, Unsigned}},
        {"float", {4, Real}},   {"float32", {4, Real}}, {"double", {8, Real}},     {"float64", {8, Real}}};
    if (!types.contains(name)) fail(fmt::format("'{}' is not a type", name));
    return types.at(name);
  }

  std::vector<PlyElement> readHeader() {
    if (word() != "ply") fail("the first word is not 'ply'");
    std::vector<PlyElement> elements;
    for (std::string keyword = word(); keyword != "end_header"; skipLine(), keyword = word()) {
      if (keyword == "format") format_ = word();
      if (keyword == "element") elements.push_back({word(), asCount(textNumber())});
      if (keyword != "property" || elements.empty()) continue;
      PlyProperty& property = elements.back().properties.emplace_back();
      const std::string type = word();
      if (type == "list") property.lengthType = typeNamed(word());
      property.type = typeNamed(type == "list" ? word() : type);
      property.name = word();
    }
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian")
      fail("the format is unknown");
    skipLine();
    return elements;
  }

  double number(PlyType type) {
    if (format_ == "ascii") return textNumber();
    if (rest_.size() < type.size) fail("the file ends too soon");
    const bool bigEndian = format_ == "binary_big_endian";
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.size; ++i)
      bits = bits << 8 | static_cast<unsigned char>(rest_[bigEndian ? i : type.size - 1 - i]);
    rest_.remove_prefix(type.size);
    if (type.kind == PlyType::Kind::Real) {
      return type.size == sizeof(double) ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    const std::uint64_t sign =
        type.kind == PlyType::Kind::Signed ? std::uint64_t{1} << (8 * type.size - 1) : 0;
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
  }

  void readItem(const PlyElement& element, Surface& surface) {
    Point point;
    std::vector<std::size_t> corners;
    for (const PlyProperty& property : element.properties) {
      const std::size_t length = property.lengthType.size == 0 ? 1 : asCount(number(property.lengthType));
      for (std::size_t i = 0; i < length; ++i) {
        const double value = number(property.type);
        if (property.name == "x") point.x = value;
        if (property.name == "y") point.y = value;
        if (property.name == "z") point.z = value;
        if (element.name == "face" && property.name.starts_with("vertex_ind"))
          corners.push_back(asCount(value));
      }
    }
    if (element.name == "vertex") surface.points.push_back(point);
    surface.addPolygon(corners);
  }

  std::string_view rest_;
  std::string origin_;
  std::string format_;
  std::string element_;
  std::size_t index_ = 0;
};

}  // namespace

Surface parsePly(std::string_view bytes, const std::string& origin) {
  return PlyReader(bytes, origin).read();
}

}  // namespace rotorlab
