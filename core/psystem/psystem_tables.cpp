#include <fmt/core.h>

#include "core/psystem/psystem_run.h"

namespace rotorlab::psystem {
namespace {

ColumnInfo textColumn(const char* key, std::vector<std::string> texts) {
  return {.key = key, .texts = std::make_shared<std::vector<std::string>>(std::move(texts))};
}

}  // namespace

std::vector<DataTable> PSystemRun::tables() {
  std::vector all = {configurationTable()};
  if (traces_) all.push_back(traceTable());
  if (!ensemble_.isEmpty()) all.push_back(ensemble_.tableOfObjects(system(), solver_->configuration()));
  return all;
}

DataTable PSystemRun::configurationTable() {
  const Census census = solver_->census();
  const bool fits = census.stocks + census.membranes <= largestTable_;
  if (!fits) {
    notices_.push_back(
        fmt::format("configuration.csv is left empty, since the configuration has {} membranes and counts. "
                    "Raise limits.table to write it.",
                    census.stocks + census.membranes));
  }
  Series rows(5);
  std::vector<std::string> contents;
  for (const Compartment& membrane : fits ? solver_->configuration() : Configuration()) {
    const auto index = static_cast<double>(contents.size());
    const double charge = std::array{0, 1, -1}.at(static_cast<std::size_t>(membrane.charge));
    rows.addRow({index, membrane.parent == none ? NAN : static_cast<double>(membrane.parent),
                 static_cast<double>(membrane.label), charge, index});
    contents.push_back(system().listOf(membrane.contents));
  }
  return {"configuration",
          {{"membrane"},
           {"parent"},
           textColumn("label", system().labels),
           {"charge"},
           textColumn("objects", std::move(contents))},
          rows};
}

DataTable PSystemRun::traceTable() const {
  Series rows(5);
  std::vector<std::string> rules(system().ruleCount());
  for (const auto& [step, membrane, label, application] : trace_) {
    if (rules[application.rule].empty()) rules[application.rule] = system().textOfRule(application.rule);
    rows.addRow({static_cast<double>(step), static_cast<double>(membrane), static_cast<double>(label),
                 static_cast<double>(application.times), static_cast<double>(application.rule)});
  }
  return {"trace",
          {{"step"},
           {"membrane"},
           textColumn("label", system().labels),
           {"times"},
           textColumn("rule", std::move(rules))},
          rows};
}

}  // namespace rotorlab::psystem
