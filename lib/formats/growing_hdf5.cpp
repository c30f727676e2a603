#include "lib/formats/growing_hdf5.h"

#include "core/support/errors.h"
#include "lib/formats/hdf5_file.h"

#include <array>
#include <cmath>

namespace rotorlab {

void GrowingHdf5::putRow(const std::string& name, std::size_t rowsBefore, std::span<const double> row) {
  put(name, rowsBefore, row, 2);
}

void GrowingHdf5::putNumber(const std::string& name, std::size_t countBefore, double number) {
  put(name, countBefore, {&number, 1}, 1);
}

void GrowingHdf5::put(const std::string& name, std::size_t rowsBefore, std::span<const double> row,
                      int rank) {
  constexpr hsize_t numbersInAChunk = 1 << 16;
  const auto lock = takeHdf5();
  const Handle file(H5Fopen(file_.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  const std::array<hsize_t, 2> size = {rowsBefore + 1, row.size()};
  const std::array<hsize_t, 2> oneRow = {1, row.size()};
  if (H5Lexists(*file, name.c_str(), H5P_DEFAULT) <= 0) {
    const std::array<hsize_t, 2> largest = {H5S_UNLIMITED, row.size()};
    const std::array<hsize_t, 2> chunk = {rank == 1 ? hsize_t{256} : 1,
                                          std::min<hsize_t>(row.size(), numbersInAChunk)};
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    const double missing = NAN;
    H5Pset_chunk(*layout, rank, chunk.data());
    H5Pset_fill_value(*layout, H5T_NATIVE_DOUBLE, &missing);
    const Handle made(H5Dcreate2(*file, name.c_str(), rank == 1 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE,
                                 *Handle(H5Screate_simple(rank, size.data(), largest.data())), H5P_DEFAULT,
                                 *layout, H5P_DEFAULT));
  }
  const Handle data(H5Dopen2(*file, name.c_str(), H5P_DEFAULT));
  const bool hasRoom = H5Dset_extent(*data, size.data()) >= 0;
  const Handle target(H5Dget_space(*data));
  const std::array<hsize_t, 2> first = {rowsBefore, 0};
  H5Sselect_hyperslab(*target, H5S_SELECT_SET, first.data(), nullptr, oneRow.data(), nullptr);
  if (!hasRoom ||
      H5Dwrite(*data, H5T_NATIVE_DOUBLE, *Handle(H5Screate_simple(rank, oneRow.data(), nullptr)), *target,
               H5P_DEFAULT, row.data()) < 0 ||
      H5Fflush(*file, H5F_SCOPE_LOCAL) < 0)
    throw RunError(file_.string() + " could not be written. The disk may be full.");
}

std::vector<double> GrowingHdf5::numbers(const std::string& name) const {
  const auto lock = takeHdf5();
  const Handle file(H5Fopen(file_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  const Handle data(H5Dopen2(*file, name.c_str(), H5P_DEFAULT));
  std::vector<double> values(
      *data < 0 ? 0 : static_cast<std::size_t>(H5Sget_simple_extent_npoints(*Handle(H5Dget_space(*data)))));
  if (!values.empty() && H5Dread(*data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
    values.clear();
  return values;
}

}  // namespace rotorlab
