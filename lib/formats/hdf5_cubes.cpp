#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <span>
#include <utility>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/hdf5_file.h"

namespace rotorlab {
namespace {

hssize_t countIn(const Handle& attribute) {
  return *attribute < 0 ? 0 : H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute)));
}

/// An attribute of one number or of three. Empty if it is missing; any other is refused.
std::vector<double> numbersOfAttribute(hid_t owner, const char* name, const std::filesystem::path& file) {
  const Handle attribute(H5Aopen(owner, name, H5P_DEFAULT));
  const hssize_t count = countIn(attribute);
  std::vector<double> values(count == 1 || count == 3 ? static_cast<std::size_t>(count) : 0);
  if (*attribute < 0 || (!values.empty() && H5Aread(*attribute, H5T_NATIVE_DOUBLE, values.data()) >= 0))
    return values;
  // Other programs note in an attribute of this name who made the data.
  if (std::string_view(name) == "origin") return {};
  throw InputError(file.string(), fmt::format("its attribute '{}' must be one number, or three.", name));
}

/// The texts of an attribute, whether their length is fixed or not.
std::vector<std::string> wordsOfAttribute(hid_t owner, const char* name) {
  constexpr std::size_t longest = 256;
  const Handle attribute(H5Aopen(owner, name, H5P_DEFAULT));
  const hssize_t count = countIn(attribute);
  if (count < 1 || count > 3) return {};
  const Handle type(H5Aget_type(*attribute));
  if (H5Tget_class(*type) != H5T_STRING) return {};
  std::vector<std::string> words;
  if (H5Tis_variable_str(*type) > 0) {
    std::array<char*, 3> pointers{};
    if (H5Aread(*attribute, *type, static_cast<void*>(pointers.data())) < 0) return {};
    for (char* pointer : std::span(pointers).first(static_cast<std::size_t>(count))) {
      words.push_back(decodeText(pointer == nullptr ? "" : pointer));
      H5free_memory(pointer);
    }
    return words;
  }
  const std::size_t size = H5Tget_size(*type);
  std::string letters(3 * longest, '\0');
  if (size > longest || H5Aread(*attribute, *type, letters.data()) < 0) return {};
  for (std::size_t i = 0; std::cmp_less(i, count); ++i)
    words.push_back(decodeText(split(letters.substr(i * size, size), '\0')[0]));
  return words;
}

std::string unitOf(hid_t owner, std::initializer_list<const char*> names = {"units", "unit"}) {
  for (const char* name : names) {
    if (const std::vector<std::string> words = wordsOfAttribute(owner, name); !words.empty()) return words[0];
  }
  return {};
}

void readGridAttributes(hid_t owner, Cubes& cubes, const std::filesystem::path& file) {
  for (const char* name : {"spacing", "dx", "dy", "dz", "origin"})
    takeCoordinates(cubes, name, numbersOfAttribute(owner, name, file), file);
}

/// By the CF conventions, which netCDF files follow: value = stored × scale_factor + add_offset.
void unpack(hid_t data, Cube& cube, const std::filesystem::path& file) {
  const auto number = [&](const char* name, double otherwise) {
    const std::vector<double> values = numbersOfAttribute(data, name, file);
    return values.empty() ? otherwise : values[0];
  };
  const double scale = number("scale_factor", 1);
  const double offset = number("add_offset", 0);
  const double fill = number("_FillValue", NAN);
  const double missing = number("missing_value", NAN);
  for (double& value : cube.values) value = value == fill || value == missing ? NAN : value * scale + offset;
  cube.unit = unitOf(data);
}

/// The names of a cube's dimensions, slowest first: their labels, or the scales that netCDF attaches.
std::vector<std::string> dimensionsOf(hid_t data) {
  std::vector<std::string> names = wordsOfAttribute(data, "DIMENSION_LABELS");
  const Handle attribute(H5Aopen(data, "DIMENSION_LIST", H5P_DEFAULT));
  const Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
  std::array<hvl_t, 3> scales{};
  if (!names.empty() || countIn(attribute) != 3 || H5Aread(*attribute, *type, scales.data()) < 0)
    return names;
  for (const hvl_t& scale : scales) {
    std::array<char, 256> path{};
    if (scale.len > 0) H5Rget_name(data, H5R_OBJECT, scale.p, path.data(), path.size() - 1);
    names.push_back(split(decodeText(path.data()), '/').back());
    H5free_memory(scale.p);
  }
  return names;
}

void requireXFastest(hid_t data, const std::string& name, const std::filesystem::path& file) {
  const std::vector<std::string> names = dimensionsOf(data);
  for (std::size_t slot = 0; slot < names.size(); ++slot) {
    const std::string own = namesHeights(names[slot]) ? "z" : lowerCase(names[slot]);
    if ((own == "x" || own == "y" || own == "z") && own[0] != "zyx"[slot]) {
      throw InputError(file.string(),
                       fmt::format("the array '{}' has the dimensions ({}). Transpose it to (z, y, x).", name,
                                   join(names, ", ")));
    }
  }
}

/// Coordinates or a spacing give their unit to the axes that they describe.
void noteUnit(const Cube& coordinates, std::array<std::string, 3>& units) {
  const std::string name = namesHeights(coordinates.name) ? "z" : lowerCase(trim(coordinates.name));
  for (std::size_t axis = 0; axis < 3 && !coordinates.unit.empty(); ++axis) {
    if (name == "spacing" || name.back() == "xyz"[axis]) units.at(axis) = coordinates.unit;
  }
}

}  // namespace

Cubes readHdf5Cubes(const std::filesystem::path& file) {
  const auto lock = takeHdf5();
  const Handle opened(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (*opened < 0)
    throw InputError(
        file.string(),
        "cannot be read as HDF5. It may be of another kind, cut short, or open in another program.");
  Cubes cubes = unspacedCubes();
  readGridAttributes(*opened, cubes, file);
  std::array<std::string, 3> units;
  units.fill(unitOf(*opened, {"length_unit"}));
  for (const std::string& path : pathsIn(*opened)) {
    const Handle data(H5Dopen2(*opened, path.c_str(), H5P_DEFAULT));
    if (*data < 0) continue;
    const Handle space(H5Dget_space(*data));
    const std::string name = decodeText(path.substr(path.rfind('/') + 1));
    const int axes = H5Sget_simple_extent_ndims(*space);
    if (axes != 3 && (axes < 0 || axes > 1 || !namesCoordinates(name))) continue;
    if (lowerCase(name) == "origin" && H5Tget_class(*Handle(H5Dget_type(*data))) == H5T_STRING) continue;
    std::array<hsize_t, 3> size = {1, 1, 1};
    H5Sget_simple_extent_dims(*space, size.data(), nullptr);
    Cube cube = emptyCube(
        name, {static_cast<double>(size[2]), static_cast<double>(size[1]), static_cast<double>(size[0])},
        file);
    if (H5Dread(*data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, cube.values.data()) < 0) {
      throw InputError(file.string(), fmt::format("the array '{}' cannot be read as numbers. It may be "
                                                  "damaged, or compressed with something other than gzip.",
                                                  name));
    }
    unpack(*data, cube, file);
    if (axes == 3) {
      requireXFastest(*data, name, file);
      readGridAttributes(*data, cubes, file);
      cubes.arrays.push_back(std::move(cube));
    } else {
      takeCoordinates(cubes, name, cube.values, file);
      noteUnit(cube, units);
    }
  }
  takeLengthUnits(cubes, units, file);
  return cubes;
}

std::string formatHdf5Cubes(const Cubes& cubes) {
  Hdf5Image file;
  const auto add = [&](const std::string& name, const std::vector<hsize_t>& size,
                       const std::vector<double>& values, bool inDoubles) {
    file.add(name, size, inDoubles ? H5T_IEEE_F64LE : H5T_IEEE_F32LE, H5T_NATIVE_DOUBLE, values.data());
  };
  for (const Cube& cube : cubes.arrays) {
    std::vector<hsize_t> size = {static_cast<hsize_t>(cube.size.z), static_cast<hsize_t>(cube.size.y),
                                 static_cast<hsize_t>(cube.size.x)};
    size.erase(size.begin(), size.end() - static_cast<std::ptrdiff_t>(cube.dimensions));
    add(cube.name, size, cube.values, cubes.needsDoubles);
  }
  for (const Cube& cube : cubes.arrays) {
    if (!cube.unit.empty()) file.addAttribute(cube.name, "units", cube.unit);
  }
  for (const auto& [name, point] :
       {std::pair{"spacing", signedSpacingOf(cubes)}, {"origin", cubes.placement.origin}})
    add(name, {3}, {point.x, point.y, point.z}, true);
  if (!cubes.lengthUnit.empty()) file.addAttribute("spacing", "units", cubes.lengthUnit);
  if (!cubes.heights.empty()) add("z", {cubes.heights.size()}, cubes.heights, true);
  for (const auto& [name, text] : cubes.notes) file.addText(name, text);
  return file.bytes();
}

}  // namespace rotorlab
