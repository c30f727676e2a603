#include "python/extension/declarations.h"

#include "gpu/runtime/devices.h"
#include "lib/catalog/scenarios.h"
#include "lib/view/colour_maps.h"
#include "lib/view/view.h"

namespace rotorlab::python {
namespace {

/// An infinite limit becomes null.
Json describeSpec(const ParameterSpec& spec, const Value& value) {
  return {{"key", spec.key},
          {"label", spec.label},
          {"unit", spec.unit},
          {"value", jsonOf(value)},
          {"default", jsonOf(spec.initial)},
          {"minimum", spec.minimum},
          {"maximum", spec.maximum},
          {"choices", spec.choices},
          {"live", spec.live},
          {"required", spec.required},
          {"help", spec.help}};
}

}  // namespace

Json describeParameters(const Parameters& parameters) {
  Json list = Json::array();
  for (const ParameterSpec& spec : parameters.specs())
    list.push_back(describeSpec(spec, parameters.value(spec.key)));
  return list;
}

Json describeActions(const Description& description) {
  Json list = Json::array();
  for (const ActionSpec& action : description.actions) {
    Json arguments = Json::array();
    for (const ParameterSpec& spec : action.arguments) arguments.push_back(describeSpec(spec, spec.initial));
    list.push_back({{"name", action.name}, {"help", action.help}, {"arguments", arguments}});
  }
  return list;
}

Json describeButtons(const Description& description) {
  Json helps = Json::object();
  for (const CommandSpec& command : description.commands) helps[command.name] = command.help;
  return helps;
}

Json describeFields(const Description& description) {
  Json list = Json::array();
  for (const FieldInfo& field : description.fields()) {
    list.push_back({{"key", field.key},
                    {"label", field.label},
                    {"unit", field.unit},
                    {"needs", field.needs},
                    {"categories", field.categories},
                    {"category_numbers", field.categoryNumbers}});
  }
  return list;
}

Json describeView(Run& run) {
  const View view = readView(run.experiment().scenario.view, run.experiment().description());
  const FieldInfo info = fieldOf(run, view.field).info;
  return {{"field", view.field},
          {"low", view.range.low.value_or(info.minimum)},
          {"high", view.range.high.value_or(info.maximum)},
          {"logarithmic", view.range.isLogarithmic.value_or(info.isLogarithmic)},
          {"colours", colourMapStops(view.colourMap)}};
}

Json describeScenarios() {
  Json titles = Json::object();
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) titles[scenario.name] = scenario.title;
  }
  return titles;
}

Json describeDevices() {
  Json list = Json::array();
  for (const DeviceInfo& device : listDevices()) {
    list.push_back({{"index", device.index},
                    {"name", device.name},
                    {"is_gpu", device.isGpu},
                    {"has_double", device.hasDouble},
                    {"memory_bytes", device.memoryBytes}});
  }
  return list;
}

}  // namespace rotorlab::python
