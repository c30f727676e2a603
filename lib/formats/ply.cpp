#include "lib/formats/ply.h"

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
  PlyType lengthType;         ///< The type of the length, if the property is a list.
  std::vector<float> values;  ///< For each vertex or each triangle, if it is a single number.
  float latest = 0;
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, std::string origin) : rest_(bytes), origin_(std::move(origin)) {}

  Surface read(std::vector<MeshArray>* arrays) {
    Surface surface;
    for (PlyElement& element : readHeader()) {
      for (std::size_t index = 0; index < element.count && !element.properties.empty(); ++index) {
        element_ = element.name;
        index_ = index;
        readItem(element, surface);
      }
      for (PlyProperty& property : element.properties) {
        if (arrays != nullptr && !property.values.empty())
          arrays->push_back(
              {decodeText(property.name), element.name == "vertex", 1, std::move(property.values)});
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

  /// A lone carriage return ends a line too.
  void skipLine() {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  }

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
      if (std::ranges::any_of(keyword, [](char letter) { return letter < ' ' || letter > '~'; }) &&
          !keyword.starts_with("comment"))
        fail("a keyword has an invisible or foreign character, such as a no-break space");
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

  /// A property that is not needed for the shape may hold anything, such as "nan".
  float anyValue(PlyType type) {
    return static_cast<float>(format_ == "ascii" ? parseNumber(word()).value_or(NAN) : number(type));
  }

  static double* coordinateNamed(const std::string& name, Point& point) {
    if (name == "x") return &point.x;
    if (name == "y") return &point.y;
    return name == "z" ? &point.z : nullptr;
  }

  void readItem(PlyElement& element, Surface& surface) {
    Point point;
    std::vector<std::size_t> corners;
    for (PlyProperty& property : element.properties) {
      const std::size_t length = property.lengthType.size == 0 ? 1 : asCount(number(property.lengthType));
      double* coordinate = coordinateNamed(property.name, point);
      for (std::size_t i = 0; i < length; ++i) {
        if (element.name == "face" && property.name.starts_with("vertex_ind")) {
          corners.push_back(asCount(number(property.type)));
        } else if (coordinate != nullptr) {
          *coordinate = number(property.type);
        } else {
          property.latest = anyValue(property.type);
        }
      }
    }
    if (element.name == "vertex") surface.points.push_back(point);
    surface.addPolygon(corners);
    if (element.name != "vertex" && element.name != "face") return;
    const std::size_t count = element.name == "vertex" ? surface.points.size() : surface.triangles.size();
    for (PlyProperty& property : element.properties) {
      if (property.lengthType.size == 0 && coordinateNamed(property.name, point) == nullptr)
        property.values.resize(count, property.latest);
    }
  }

  std::string_view rest_;
  std::string origin_;
  std::string format_;
  std::string element_;
  std::size_t index_ = 0;
};

}  // namespace

Surface parsePly(std::string_view bytes, const std::string& origin) {
  return parsePly(bytes, origin, nullptr);
}

Surface parsePly(std::string_view bytes, const std::string& origin, std::vector<MeshArray>* properties) {
  return PlyReader(bytes, origin).read(properties);
}

}  // namespace rotorlab
