#pragma once

#include "core/simulation/run.h"
#include "python/extension/numbers.h"

// A run's outputs as named arrays.
namespace rotorlab::python {

using Columns = Named<Numbers>;

/// Throws InputError if there is no such field, or if it is switched off.
std::size_t indexOfField(const Run& run, const std::string& key);
Numbers valuesOfField(Run& run, std::size_t index);

/// Where the values of fields lie. rotorlab/_layout.py says what each of these arrays means.
Columns layoutOf(Run& run);

/// What series.csv would hold.
Columns columnsOfSeries(Run& run, const Series& samples);
/// What the other CSV files of a results folder would hold.
Named<Columns> columnsOfTables(Run& run, const Series& samples);
/// The arrays on grids and meshes, by the name of their file without its extension.
Named<Columns> arraysOfFiles(Run& run);

}  // namespace rotorlab::python
