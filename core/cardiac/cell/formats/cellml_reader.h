#pragma once

#include <functional>

#include "core/cardiac/cell/formats/mmt_document.h"

namespace rotorlab {

/// Gives the text of a file by its name. Throws InputError.
using TextLoader = std::function<const std::string&(const std::string& fileName)>;

/// Reads CellML 1.0, 1.1 or 2.0, and returns the equivalent .mmt document. Where connected variables have
/// different units, values are converted. Throws InputError.
MmtDocument readCellml(const std::string& fileName, const TextLoader& load);

}  // namespace rotorlab
