#include <fmt/core.h>

#include "core/calcium/calcium_actions.h"
#include "core/calcium/calcium_problem.h"
#include "core/calcium/scan/line_scan.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<FieldInfo> calciumFields(const Chemistry& chemistry) {
  const Amounts low = chemistry.atRest();
  const Amounts high = chemistry.equilibriumAt(3 * chemistry.rest);
  std::vector<FieldInfo> fields = {
      {"Ca", "Free calcium", "µM", low[0], truncateToDigits(high[0] * 1.0001, 3)}};
  for (std::size_t m = 0; m < bufferCount; ++m) {
    fields.push_back({bufferNames[m].bound, fmt::format("Bound to {}", bufferNames[m].label), "µM",
                      truncateToDigits(low[1 + m], 3),
                      high[1 + m] > 0 ? truncateToDigits(1.01 * high[1 + m], 3) : 1});
  }
  return fields;
}

std::vector<ColumnInfo> calciumColumns() {
  const std::string free = "Free Ca (µM)";
  const std::string fluxes = "Flux (µM/ms)";
  const std::string balance = "Balance (µM)";
  std::vector<ColumnInfo> columns = {{"time_ms", "Time"}, {"Ca_uM", "Mean", free, neutralColour}};
  columns.back().chartTitle = "Free calcium (µM)";
  for (std::size_t m = 0; m < bufferCount; ++m) {
    columns.push_back({.key = fmt::format("{}_uM", bufferNames[m].bound),
                       .label = bufferNames[m].label,
                       .chart = "Bound (µM)",
                       .colour = static_cast<int>(m),
                       .startsHidden = true});
  }
  columns.push_back({"net_influx_uM", "Entered", balance, 0});
  columns.back().chartTitle = "Calcium budget (µM)";
  for (int probe = 1; probe <= static_cast<int>(calciumProbeCount); ++probe)
    columns.push_back({fmt::format("Ca_P{}_uM", probe), fmt::format("P{}", probe), free, probe});
  columns.insert(columns.end(), {{"V_mV", "Voltage"},
                                 {"lcc_uM_per_ms", "L-type", fluxes, 0},
                                 {"ncx_uM_per_ms", "Exchanger", fluxes, 1},
                                 {"pump_uM_per_ms", "Pump", fluxes, 2},
                                 {"leak_uM_per_ms", "Leak", fluxes, 3},
                                 {"net_release_uM", "Released from the reticulum", balance, 2},
                                 {"total_change_uM", "Gained", balance, 1},
                                 {"imbalance_uM", "Unaccounted for", balance, 6}});
  return columns;
}

}  // namespace

Description describeCalcium(const Cytosol& cytosol, const Clock& clock, const Parameters& parameters) {
  const Chemistry chemistry = Chemistry::of(parameters);
  const std::vector<OutputSpec> ofScan = lineScanOutputs();
  // Without pulses there are only sparks. They are brief, and only the line scan shows one that is over.
  const bool isForSparks = parameters.number("clamp.count") == 0;
  const Grid& grid = cytosol.grid();
  return {
      .clock = clock,
      .outputs = {GridOutput{grid, calciumFields(chemistry), false, cytosol.shape().placement}, ofScan[0],
                  ofScan[1], SummaryOutput(), TablesOutput(),
                  AidOutput{"names", "Names of the parts", "Names the membranes and the cytosol.", true}},
      .columns = calciumColumns(),
      .actions = calciumActions(grid),
      .tools = {{"spark", "Spark", "Click to release calcium.", "1", false, true},
                {"probe", "Probe", "Click to chart free calcium at a point.", "2"},
                {"scan", "Line Scan", "Drag to draw the line that is scanned.", "3", true}},
      .commands = {{"pulse",
                    "Pulse",
                    "Steps the voltage up and opens the L-type channels.",
                    "P",
                    {{.action = "pulse"}}},
                   {"erase", "Clear Probes", "Removes every probe.", "C", {{.action = "clear-probes"}}}},
      .presentation = {
          .view = {{"look", {"inside"}}, {"isosurfaces", {3.0}}, {"speed", {0.02}}, {"pitch", {15.0}}},
          .chartSpan = isForSparks ? 100.0 : 400.0,
          .equations =
              "∂c/∂t = D ∇²c − Σ R\n∂b/∂t = Db ∇²b + R\nR = kon (B − b) c − koff b\nc is free calcium, and b "
              "what each of four buffers has bound. Channels, exchanger, pump and leak set the flux through "
              "the membranes.",
          .paper = "Liu, Yao and Yu 2014, Bio-Med Mater Eng 24:1417.",
          .exportsCharts = isForSparks,
          .about = "This is a tiny piece of one heart cell. The brighter the colour, the more free calcium "
                   "there is.",
          .controls = {"spark", "pulse", "lcc.amplitude", "clamp.duration", "fluo3.total"},
          .comparison = {{"fluo3.total", {chemistry.atRest()[amount::dye] > 0 ? 0.0 : 100.0}}}}};
}

}  // namespace rotorlab
