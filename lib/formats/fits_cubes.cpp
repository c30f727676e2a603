#include <fitsio.h>
#include <fmt/core.h>

#include <fstream>

#include <fmt/format.h>
#include <algorithm>
#include <optional>
#include <utility>
#include "core/geometry/vectors.h"
#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/cube_files.h"

namespace rotorlab {
namespace {

struct CloseFits {
  void operator()(fitsfile* file) const {
    int ignored = 0;
    fits_close_file(file, &ignored);
  }
};

using FitsFile = std::unique_ptr<fitsfile, CloseFits>;

std::string fitsComplaint(int status) {
  std::array<char, FLEN_STATUS> text{};
  fits_get_errstatus(status, text.data());
  fits_clear_errmsg();
  return text.data();
}

std::optional<std::string> textOfKey(fitsfile* file, const std::string& key) {
  std::array<char, FLEN_VALUE> text{};
  int status = 0;
  if (fits_read_key(file, TSTRING, key.c_str(), text.data(), nullptr, &status) != 0) return std::nullopt;
  return decodeText(text.data());
}

/// A key that is there but is no number must not pass for a missing one.
std::optional<double> numberOfKey(fitsfile* file, const std::string& key, const std::filesystem::path& path) {
  int status = 0;
  double value = 0;
  if (fits_read_key(file, TDOUBLE, key.c_str(), &value, nullptr, &status) == 0) return value;
  if (status == KEY_NO_EXIST || status == VALUE_UNDEFINED) return std::nullopt;
  throw InputError(path.string(), fmt::format("its key {} is not a number.", key));
}

/// The name of the current HDU, or else a name made from its number.
std::string nameOfUnit(fitsfile* file, int number) {
  for (const char* key : {"EXTNAME", "BTYPE"}) {
    if (const std::optional<std::string> name = textOfKey(file, key)) return *name;
  }
  return number == 1 ? "PRIMARY" : fmt::format("HDU {}", number - 1);
}

/// One axis of a FITS world coordinate system, numbered from 1.
struct FitsAxis {
  std::optional<double> step;
  double first = 0;
  std::string unit;
};

/// The standard gives the step as CDi_j, or as CDELTi times PCi_j.
FitsAxis axisOf(fitsfile* file, int axis, const std::filesystem::path& path) {
  const auto number = [&](const char* name, int column = 0) {
    return numberOfKey(file, fmt::format("{}{}{}", name, axis, column == 0 ? "" : fmt::format("_{}", column)),
                       path);
  };
  bool isTurned = number("CROTA").value_or(0) != 0;
  for (const char* matrix : {"CD", "PC"}) {
    for (int column = 1; column <= 3; ++column) {
      isTurned = isTurned || (column != axis && std::abs(number(matrix, column).value_or(0)) >
                                                    1e-9 * std::abs(number(matrix, axis).value_or(1)));
    }
  }
  if (isTurned) {
    throw InputError(path.string(),
                     fmt::format("its axis {0} is turned or sheared, by CD{0}_j, PC{0}_j or CROTA{0}. "
                                 "Resample the cube onto the axes x, y and z.",
                                 axis));
  }
  FitsAxis result{number("CD", axis), 0, textOfKey(file, fmt::format("CUNIT{}", axis)).value_or("")};
  if (!result.step && (number("CDELT") || number("PC", axis)))
    result.step = number("CDELT").value_or(1) * number("PC", axis).value_or(1);
  if (number("CRVAL") || number("CRPIX"))
    result.first = number("CRVAL").value_or(0) + (1 - number("CRPIX").value_or(0)) * result.step.value_or(1);
  return result;
}

/// Adds what the present HDU says of the axes to what earlier ones said.
void readAxes(fitsfile* file, std::array<FitsAxis, 3>& axes, const std::filesystem::path& path) {
  int number = 0;
  for (FitsAxis& known : axes) {
    const FitsAxis own = axisOf(file, ++number, path);
    if (known.step && own.step && std::abs(*own.step - *known.step) > 1e-6 * std::abs(*known.step)) {
      throw InputError(path.string(),
                       fmt::format("its cubes have the steps {} and {} along axis {}. They must "
                                   "share one grid.",
                                   *known.step, *own.step, number));
    }
    if (own.step && !known.step) known = own;
    if (known.unit.empty()) known.unit = own.unit;
  }
}

void takeAxes(Cubes& cubes, const std::array<FitsAxis, 3>& axes, const std::string& unitOfHeights,
              const std::filesystem::path& path) {
  const auto& [x, y, z] = axes;
  if (x.step) cubes.spacing.x = *x.step;
  if (y.step) cubes.spacing.y = *y.step;
  if (z.step) cubes.spacing.z = *z.step;
  Point& origin = cubes.placement.origin;
  origin = {x.step ? x.first : origin.x, y.step ? y.first : origin.y, z.step ? z.first : origin.z};
  takeLengthUnits(cubes, {x.unit, y.unit, unitOfHeights.empty() ? z.unit : unitOfHeights}, path);
}

void writeAxes(fitsfile* file, const Cubes& cubes, int& status) {
  constexpr int digits = -17;
  const glm::dvec3 steps = vectorOf(signedSpacingOf(cubes));
  const glm::dvec3 origin = vectorOf(cubes.placement.origin);
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto& [key, value] : {std::pair{"CDELT", steps[axis]}, {"CRPIX", 1}, {"CRVAL", origin[axis]}})
      fits_write_key_dbl(file, fmt::format("{}{}", key, axis + 1).c_str(), value, digits, nullptr, &status);
    if (!cubes.lengthUnit.empty())
      fits_write_key_str(file, fmt::format("CUNIT{}", axis + 1).c_str(), cubes.lengthUnit.c_str(), nullptr,
                         &status);
  }
}

}  // namespace

Cubes readFitsCubes(const std::filesystem::path& file) {
  int status = 0;
  const auto require = [&](const std::string& where) {
    if (status != 0)
      throw InputError(file.string(),
                       fmt::format("cannot be read as FITS{}: {}.", where, fitsComplaint(status)));
  };
  // fits_open_file would interpret brackets or "http:" in a file name.
  fitsfile* opened = nullptr;
  fits_open_diskfile(&opened, std::filesystem::absolute(file).c_str(), READONLY, &status);
  const FitsFile owner(opened);
  int units = 0;
  if (status == 0) fits_get_num_hdus(opened, &units, &status);
  require("");

  Cubes cubes = unspacedCubes();
  std::array<FitsAxis, 3> grid;
  std::string unitOfHeights;
  for (int unit = 1; unit <= units; ++unit) {
    int kind = 0;
    int axes = 0;
    std::array<LONGLONG, 4> size = {1, 1, 1, 1};
    fits_movabs_hdu(opened, unit, &kind, &status);
    if (kind == IMAGE_HDU) fits_get_img_paramll(opened, size.size(), nullptr, &axes, size.data(), &status);
    require(fmt::format(" at HDU {}", unit - 1));
    const std::string name = nameOfUnit(opened, unit);
    const bool isCube = axes == 3 || (axes == 4 && size[3] == 1);
    if (!isCube && (axes != 1 || !namesCoordinates(name))) continue;
    Cube cube = emptyCube(
        name, {static_cast<double>(size[0]), static_cast<double>(size[1]), static_cast<double>(size[2])},
        file);
    double blank = std::nan("");
    int hasBlanks = 0;
    fits_read_img(opened, TDOUBLE, 1, std::ssize(cube.values), &blank, cube.values.data(), &hasBlanks,
                  &status);
    require(fmt::format(" in '{}', which may be cut short", name));
    cube.unit = textOfKey(opened, "BUNIT").value_or("");
    if (namesHeights(name)) unitOfHeights = cube.unit;
    if (isCube) {
      readAxes(opened, grid, file);
      cubes.arrays.push_back(std::move(cube));
    } else {
      takeCoordinates(cubes, name, cube.values, file);
    }
  }
  // CFITSIO reports a header that is cut short as the normal end of the file.
  LONGLONG end = 0;
  fits_get_hduaddrll(opened, nullptr, nullptr, &end, &status);
  if (std::ifstream(file, std::ios::binary).seekg(end).peek() == 'X')
    throw InputError(file.string(),
                     fmt::format("cannot be read as FITS: HDU {} is damaged or cut short.", units));
  takeAxes(cubes, grid, unitOfHeights, file);
  return cubes;
}

std::string formatFitsCubes(const Cubes& cubes) {
  constexpr std::size_t block = 2880;
  int status = 0;
  std::size_t room = 2 * block * (cubes.arrays.size() + 2) + cubes.heights.size() * sizeof(double);
  for (const Cube& cube : cubes.arrays)
    room += cube.values.size() * (cubes.needsDoubles ? sizeof(double) : sizeof(float));
  // A header is ASCII, in cards of 80 letters.
  std::vector<std::string> history;
  for (const auto& [name, text] : cubes.notes) {
    for (std::string line : split(fmt::format("{}: {}", name, text), '\n')) {
      std::ranges::replace_if(line, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
      room += 80 * (line.size() / 70 + 1);
      history.push_back(line);
    }
  }
  std::string bytes(room + block, '\0');
  room = bytes.size();
  void* memory = bytes.data();
  fitsfile* file = nullptr;
  fits_create_memfile(&file, &memory, &room, 0, nullptr, &status);
  FitsFile owner(file);
  const auto add = [&](const std::string& name, std::vector<long> size, std::vector<double> values,
                       bool inDoubles) {
    fits_create_img(file, inDoubles ? DOUBLE_IMG : FLOAT_IMG, static_cast<int>(size.size()), size.data(),
                    &status);
    fits_write_key_str(file, "EXTNAME", name.c_str(), nullptr, &status);
    if (size.size() == 3) writeAxes(file, cubes, status);
    for (const std::string& line : std::exchange(history, {}))
      fits_write_history(file, line.c_str(), &status);
    fits_write_img(file, TDOUBLE, 1, std::ssize(values), values.data(), &status);
  };
  for (const Cube& cube : cubes.arrays) {
    add(cube.name, {cube.size.x, cube.size.y, cube.size.z}, cube.values, cubes.needsDoubles);
    if (!cube.unit.empty()) fits_write_key_str(file, "BUNIT", cube.unit.c_str(), nullptr, &status);
  }
  if (!cubes.heights.empty()) add("z", {std::ssize(cubes.heights)}, cubes.heights, true);
  LONGLONG end = 0;
  fits_get_hduaddrll(file, nullptr, nullptr, &end, &status);
  fits_close_file(owner.release(), &status);
  if (status != 0) throw RunError("The FITS file could not be made: " + fitsComplaint(status) + ".");
  bytes.resize(static_cast<std::size_t>(end));
  return bytes;
}

}  // namespace rotorlab
