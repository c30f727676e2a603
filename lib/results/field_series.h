#pragma once

#include <set>

#include "lib/results/run_files.h"

namespace rotorlab {

/// Fields over time: a VTK file for each moment in the folder "fields", and fields.pvd, which lists them.
class FieldSeries {
 public:
  /// If the folder's run is being continued, its fields up to the present moment stay. `prefix` comes before
  /// the names of the files.
  FieldSeries(Run& run, std::vector<std::size_t> fields, const Provenance& provenance, ResultsFolder& folder,
              std::string prefix = {});

  /// Stages the file for the run's present moment. This and stageList() throw InputError or RunError.
  void add();
  /// Brings fields.pvd up to date. add() does so ever less often as the list grows, so that the cost stays in
  /// proportion to the number of files.
  void stageList();

 private:
  std::string nameAt(Tick tick) const;

  Run* run_;
  std::vector<std::size_t> fields_;
  std::map<std::string, std::string> notes_;
  ResultsFolder* folder_;
  std::string prefix_;
  std::set<Tick> ticks_;
  std::size_t listedCount_ = 0;
};

/// The indices of fields, from their keys with commas between them, or from "all". Throws InputError.
std::vector<std::size_t> fieldsNamed(const std::string& keys, const Description& description);

}  // namespace rotorlab
