#include "tests/support/toy_simulation.h"

#include "core/simulation/place_arguments.h"

namespace rotorlab {

namespace {

struct Stamp {
  std::size_t node = 0;
  double sign = 1;
};

class ToySimulation final : public Simulation {
 public:
  void sampleStart(Series& series) override { series.addRow({0}); }
  void advance(Tick ticks, Series& series) override {
    for (Tick done = 0; done < ticks; ++done) series.addRow({++time_});
  }
  void apply(const Event& event) override {
    values_.at(event.as<Stamp>().node) = static_cast<float>(event.as<Stamp>().sign * event.time);
  }
  void update(const Parameters& /*parameters*/) override {}
  Snapshot save() override {
    Snapshot snapshot;
    snapshot.put("state/values", values_);
    snapshot.put("time", std::vector{time_});
    return snapshot;
  }
  void restore(const Snapshot& snapshot) override {
    values_ = snapshot.get<float>("state/values");
    time_ = snapshot.get<double>("time").at(0);
  }
  OutputData output(const OutputSpec& spec, std::size_t index) override {
    return makeOutput(spec, [&](const GridOutput& cable) {
      return GridField{{std::make_shared<HostField>(values_), cable.fields.at(index)}};
    });
  }
  Statistics statistics() const override { return {}; }
  std::vector<std::string> takeNotices() override { return {}; }

 private:
  std::vector<float> values_ = std::vector<float>(50);
  double time_ = 0;
};

class ToyProblem final : public Problem {
 public:
  explicit ToyProblem(ParameterReader& reader) {
    reader.beginGroup("Toy");
    reader.declare({"parent", "Parent", "", 1.0, 0, 10, "", true});
    reader.declare(
        {.key = "child", .label = "Child", .minimum = 0, .maximum = 10, .live = true, .sameAs = "parent"});
    reader.declare({.key = "formula", .label = "Formula", .initial = "1", .live = true, .isText = true});
    const Grid cable{50, 1, 1, "mm"};
    std::vector<ParameterSpec> arguments = placeArguments(cable);
    arguments.push_back(
        {.key = "sign", .label = "Sign", .initial = "plus", .live = true, .choices = {"plus", "minus"}});
    const auto read = [](const Parameters& given) {
      return Stamp{static_cast<std::size_t>(placeIn(given).x), given.text("sign") == "plus" ? 1.0 : -1.0};
    };
    description_ = {.clock = {"ms", 1, 1000},
                    .outputs = {GridOutput{cable, {{"stamp", "Stamp", "ms", -10, 10}}}},
                    .columns = {{"time_ms", "Time"}},
                    .actions = {{"stamp", "", arguments, read, true}},
                    .tools = {{"stamp", "Stamp", "", "1"}}};
  }

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& /*device*/,
                                      const Parameters& /*parameters*/) const override {
    return std::make_unique<ToySimulation>();
  }

 private:
  Description description_;
};

}  // namespace

Experiment toyExperiment(Scenario scenario) {
  const SimulationKind kind{.name = "toy", .define = [](ParameterReader& reader, Scenario&) {
                              return std::make_shared<ToyProblem>(reader);
                            }};
  scenario.simulation = kind.name;
  return prepare(kind, std::move(scenario));
}

}  // namespace rotorlab
