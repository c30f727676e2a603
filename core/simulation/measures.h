#pragma once

#include <string>
#include <vector>

#include "core/simulation/simulation.h"

namespace rotorlab {

/// One number or word about a stretch of a run. `name` is a key of the simulation's results, a column (its
/// last value), or a column after "min:", "max:", "mean:", "last:" or "argmax:", the time of its maximum, or
/// after "qt:", the QT interval of an electrogram of one beat. It is NaN if the column has no values. Throws
/// InputError, at `origin`, if there is no such thing.
Value measureOf(const std::string& name, const std::vector<ColumnInfo>& columns, const Series& samples,
                const Statistics& statistics, const std::string& origin);

}  // namespace rotorlab
