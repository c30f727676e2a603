#pragma once

#include "app/cli/common/options.h"
#include "lib/results/json.h"

namespace rotorlab {

/// The cases that draw: "movie", and "window:SCENARIO". A result has a "remark" to print.
Json benchDrawing(const std::string& name, Options options);
bool isDrawingCase(const std::string& name);

}  // namespace rotorlab
