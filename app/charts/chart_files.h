#pragma once

#include <QSize>
#include <filesystem>

#include "app/charts/chart_board.h"

namespace rotorlab {

/// .csv, .svg, .pdf and .png.
std::vector<std::string> chartExtensions();

/// Saves the named chart; or if the name is empty, all that are shown, one under another. `size` is that of
/// each chart. Throws InputError or RunError.
void saveCharts(ChartBoard::Record record, const std::string& name, const std::filesystem::path& file,
                QSize size = {560, 300});

}  // namespace rotorlab
