#pragma once

#include "app/charts/chart_board.h"

namespace rotorlab {

/// Makes the record for a board of plots that belong to no run. Each is named after its vertical axis.
inline ChartBoard::Record recordOf(const std::vector<Plot>& plots) {
  ChartBoard::Record record{
      .description = {.columns = {{"time"}}}, .samples = {Series(), Series()}, .plots = {plots}};
  for (const Plot& plot : plots)
    record.description.outputs.emplace_back(PlotOutput{
        plot.y.title, plot.y.title, plot.raster ? PlotOutput::Form::Raster : PlotOutput::Form::Curves});
  return record;
}

}  // namespace rotorlab
