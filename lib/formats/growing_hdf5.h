#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace rotorlab {

/// An HDF5 file on disk whose datasets grow by a row at a time, so that it can be larger than the memory. Its
/// calls throw RunError.
class GrowingHdf5 {
 public:
  /// The file must exist, and may have datasets already.
  explicit GrowingHdf5(std::filesystem::path file) : file_(std::move(file)) {}

  /// Makes it the dataset's last row, after `rowsBefore` others.
  void putRow(const std::string& name, std::size_t rowsBefore, std::span<const double> row);
  /// The same for a list of single numbers, which are kept in double precision.
  void putNumber(const std::string& name, std::size_t countBefore, double number);
  /// All those of a dataset, row by row; none if there is no such dataset.
  std::vector<double> numbers(const std::string& name) const;

 private:
  void put(const std::string& name, std::size_t rowsBefore, std::span<const double> row, int rank);

  std::filesystem::path file_;
};

}  // namespace rotorlab
