#pragma once

#include <functional>

#include "app/export/movie_writer.h"

namespace rotorlab {

/// Runs the writer that `make` returns on a thread of its own, so that the next picture is drawn while the
/// last is written. An exception of that writer is rethrown by a later call.
std::unique_ptr<MovieWriter> inTheBackground(const std::function<std::unique_ptr<MovieWriter>()>& make);

}  // namespace rotorlab
