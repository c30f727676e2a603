#include "core/cardiac/cell/cell_state.h"

#include "core/support/csv_rows.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

void takeState(const std::string& text, const std::string& file, CellModel& model) {
  std::vector<std::pair<std::string, std::vector<std::string>>> rows;
  int line = 0;
  for (const std::string& row : split(text, '\n')) {
    const std::vector<std::string> cells = cellsOfRow(row);
    ++line;
    // A title above the table has one cell.
    if (cells.size() > 1 && !cells[0].starts_with('#'))
      rows.emplace_back(fmt::format("{}:{}", file, line), cells);
  }
  if (rows.size() != 2 || rows[0].second.size() != rows[1].second.size())
    throw InputError(file,
                     "a cell's state is one row of names and one row with as many values, as in the "
                     "state.csv of a single cell's run.");
  const auto& [header, names] = rows[0];
  const auto& [place, values] = rows[1];
  std::vector<std::string> known;
  for (CellVariable& state : model.states) {
    known.push_back(state.name);
    const auto name = matchWord(state.name, names);
    if (!name)
      throw InputError(header,
                       fmt::format("the state {} is missing. The file may be of another cell model than {}.",
                                   state.name, model.origin));
    const std::string& value =
        values[static_cast<std::size_t>(std::ranges::find(names, *name) - names.begin())];
    const std::optional<double> number = parseNumber(value);
    if (!number) throw InputError(place, fmt::format("{}: {}.", state.name, whyNotANumber(value)));
    state.value = *number;
  }
  if (names.size() > known.size())
    throw InputError(header, fmt::format("there are {} columns, but {} has only {} states.", names.size(),
                                         model.origin, known.size()));
  if (const double potential = model.potential.toMillivolts(model.states[0].value); potential > -50)
    model.notices.push_back(fmt::format(
        "The state in {} is at {:.0f} mV. If it was saved during a beat, every cell starts in that beat.",
        file, potential));
}

}  // namespace

DataTable tableOfState(const CellModel& model, const std::vector<double>& state) {
  DataTable table{"state", {}, Series(state.size())};
  for (const CellVariable& variable : model.states) table.columns.push_back({variable.name});
  table.rows.addRow(state);
  return table;
}

void declareCellState(ParameterReader& reader, Scenario& scenario, CellModel& model,
                      const std::string& prefix, bool inherits) {
  const std::string file =
      reader.text({.key = prefix + "cell.state",
                   .label = "Initial state",
                   .initial = "own",
                   .help = "The model's own, or the state.csv that the run of a single cell wrote.",
                   .choices = {"own"},
                   .fileExtensions = {".csv"},
                   .sameAs = inherits ? std::optional<std::string>("cell.state") : std::nullopt});
  if (file != "own") takeState(scenario.attach(file), file, model);
}

}  // namespace rotorlab
