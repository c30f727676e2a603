#pragma once

#include "core/simulation/field_data.h"
#include "core/support/files.h"
#include "lib/formats/growing_hdf5.h"
#include "lib/results/run_files.h"

namespace rotorlab {

/// Fields over time as one HDF5 file: for each field a dataset with a row for each moment and a column for
/// each node.
class FieldTable {
 public:
  /// If `continues`, the rows up to the present moment are taken from the folder's file. Its calls throw
  /// InputError or RunError.
  FieldTable(Run& run, std::vector<std::size_t> fields, const Provenance& provenance, ResultsFolder& folder,
             const std::string& prefix, bool continues);

  void add();
  /// The file appears only at the end of a run, or when it is interrupted.
  void stage();

 private:
  Run* run_;
  std::vector<std::size_t> fields_;
  ResultsFolder* folder_;
  std::string name_;
  NodeColumns columns_;
  PendingFile pending_;
  GrowingHdf5 file_;
  std::size_t rowCount_ = 0;
  double lastTime_ = NAN;
};

}  // namespace rotorlab
