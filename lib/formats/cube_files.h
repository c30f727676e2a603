#pragma once

#include <filesystem>

#include "core/simulation/cubes.h"
#include "core/simulation/tree.h"

// Cubes in FITS, HDF5 and VTK image files.
namespace rotorlab {

/// Every array of three dimensions, and the spacing and heights if the file gives them. Throws InputError.
Cubes readCubes(const std::filesystem::path& file);

/// The file appears whole or not at all. Throws InputError or RunError.
void writeCubes(const Cubes& cubes, const std::filesystem::path& file);

/// These may crash on a damaged file. See trial_reading.h.
Cubes readCubesWithoutTrial(const std::filesystem::path& file);
Cubes readFitsCubes(const std::filesystem::path& file);
Cubes readHdf5Cubes(const std::filesystem::path& file);
Cubes readVtkCubes(const std::filesystem::path& file);

/// These return the file's bytes.
std::string formatFitsCubes(const Cubes& cubes);
std::string formatHdf5Cubes(const Cubes& cubes);
std::string formatVtkCubes(const Cubes& cubes);
/// A .vtp file, with a point for each compartment and a line to its parent.
std::string formatVtkTree(const Hierarchy& hierarchy, const Cubes& fields);

/// Allocates an array of the size that a file states. Throws InputError if the size is unreasonable.
Cube emptyCube(const std::string& name, std::array<double, 3> size, const std::filesystem::path& file);

/// Takes an array of one dimension as coordinates, if its name says so. Throws InputError.
void takeCoordinates(Cubes& cubes, const std::string& name, const std::vector<double>& values,
                     const std::filesystem::path& file);
bool namesCoordinates(const std::string& name);
bool namesHeights(const std::string& name);

/// Cubes whose spacing is not known yet. A reader starts with them, and readCubes() fills in what is left.
Cubes unspacedCubes();

/// Converts the lengths along each axis, which a reader has taken in the `units` of the file, to one unit.
/// Throws InputError if they cannot be.
void takeLengthUnits(Cubes& cubes, const std::array<std::string, 3>& units,
                     const std::filesystem::path& file);

/// The spacing with its sign, for a format that has no directions.
Point signedSpacingOf(const Cubes& cubes);

}  // namespace rotorlab
