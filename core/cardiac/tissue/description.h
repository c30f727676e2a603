#pragma once

#include "core/cardiac/measure/tissue_maps.h"
#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/description.h"

namespace rotorlab {

/// Where the values of one of the scene's fields come from.
namespace field_source {
struct Array {
  std::size_t index = 0;  ///< One of tissue_array.
};
struct Regions {};
/// One of the domain's named fields; or without a name, the labels of its file.
struct OfShape {
  std::string name;
};
using Any = std::variant<Array, TissueMaps::Map, Regions, OfShape, std::shared_ptr<const SpatialFactor>>;
}  // namespace field_source

/// The fields that a tissue can show.
struct TissueFields {
  std::vector<FieldInfo> infos;
  std::vector<field_source::Any> sources;  ///< One for each of `infos`.
  std::vector<FieldInfo> cellStates;       ///< The main model's states after the potential.
};

/// `beat` is one of the main cells, and gives the states their ranges.
TissueFields fieldsOfTissue(const TissueSetup& setup, const Beat& beat);

Description describeTissue(const TissueSetup& setup, const Clock& clock, const TissueFields& fields,
                           const BeatShape& beat, const Scenario& scenario, const Parameters& parameters);

/// See Simulation::idleColumns.
std::vector<std::string> idleColumnsOfTissue(const TissueSetup& setup, const Agenda& agenda);

/// A row of the series, in the order of the description's columns.
std::vector<double> seriesRowOf(double time, const Sample& sample, const Domain& domain);

}  // namespace rotorlab
