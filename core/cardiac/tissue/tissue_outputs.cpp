#include <fmt/core.h>

#include <utility>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/cardiac/tissue/anatomy_files.h"
#include "core/cardiac/tissue/tissue.h"
#include "core/simulation/agenda.h"

namespace rotorlab {

OutputData Tissue::output(const OutputSpec& spec, std::size_t index) {
  return makeOutput(
      spec,
      [&](const GridOutput& grid) {
        return gridField(grid.fields.at(index), problem_->fields().sources.at(index));
      },
      [&](const MeshOutput& mesh) {
        return gridField(mesh.fields.at(index), problem_->fields().sources.at(index));
      },
      [&](const MeshArraysOutput& /*all*/) { return filesOnMesh(); },
      [&](const InteriorOutput& /*front*/) { return interior(); },
      [&](const PlotOutput& /*any*/) { return plot(index); },
      [&](const TablesOutput& /*all*/) {
        std::vector<DataTable> tables;
        for (Instrument* instrument : instruments_.all) instrument->addTables(tables);
        return tables;
      },
      [&](const ArraysOutput& /*maps*/) {
        if (index == 0) return instruments_.maps.cubes();
        if (index == 2) return instruments_.maps.beatsOfNodes();
        return writesAnatomy(parameters_) && !domain().mesh ? std::optional(anatomyOnGrid(*painted()))
                                                            : std::nullopt;
      },
      [&](const AidOutput& aid) {
        // A probe that has just been placed has no node yet.
        sendSampledNodes();
        return teaching_.make(aid.key, {instruments_.rotors.count() != 0,
                                        stimuli_.startsBetween(now() - TraceNotes::millisecondsKept, now()),
                                        parameters_.number("tissue.diffusion")});
      },
      [&](const SummaryOutput& /*all*/) { return slowResults(); });
}

/// In the order of the description's plots.
Plot Tissue::plot(std::size_t index) {
  if (index == 0) return instruments_.spaceTime.plot(problem_->fields().infos[0]);
  if (index == 1 || !twelveLeads_) return instruments_.phasePlane.plot();
  return index == 2 ? twelveLeads_->paper() : twelveLeads_->bodySurface();
}

Results Tissue::slowResults() {
  Results results = instruments_.maps.medians();
  if (twelveLeads_) std::ranges::copy(twelveLeads_->results(), std::back_inserter(results));
  if (hasClicksOnAgenda_) results.emplace_back("last_stimulus", teaching_.replies().lastReply());
  return results;
}

void Tissue::planResults(const Agenda& agenda) {
  hasClicksOnAgenda_ = agenda.has("stimulate");
  for (Instrument* instrument : instruments_.all) instrument->planResults(agenda);
}

std::vector<std::string> Tissue::idleColumns(const Agenda& agenda) const {
  return idleColumnsOfTissue(setup(), agenda);
}

std::vector<float> Tissue::conductedActivations() {
  const std::shared_ptr<const Field> field = array(tissue_array::activation);
  std::vector<float> times(field->values().begin(), field->values().end());
  stimuli_.hideStimulated(times, domain());
  return times;
}

GridField Tissue::gridField(const FieldInfo& info, const field_source::Any& source) {
  // Scar on a paused sheet shows at once. That is safe, because no state changes while every node keeps its
  // cell.
  if (painted() != coupling_.regions() && painted_->hasSameCells(regions())) recouple();
  if (!outlines_) outlines_ = painted_->outlines();
  FieldSample sample{.info = info, .overlay = {.trails = *outlines_}};
  for (const Instrument* instrument : instruments_.all) instrument->drawInto(sample.overlay);
  stimuli_.drawInto(sample.overlay, domain(), clock().timeAt(tick_));
  sample.values = std::visit(
      Overloaded{[&](field_source::Array own) { return solver_->field(own.index); },
                 [&](TissueMaps::Map map) {
                   std::shared_ptr<const Field> values = instruments_.maps.field(map, sample.info);
                   if (std::string progress = instruments_.maps.progressOf(map, *values); !progress.empty())
                     sample.overlay.caption = std::move(progress);
                   return values;
                 },
                 [&](field_source::Regions /*regions*/) {
                   std::map<Label, double> ranks;
                   sample.info.categories.clear();
                   for (const auto& entry : painted_->cellCounts()) {
                     ranks.emplace(entry.first, ranks.size());
                     sample.info.categories.push_back(setup().regions.at(entry.first).name);
                   }
                   sample.info.maximum = std::max(1.0, static_cast<double>(ranks.size()) - 1);
                   return fieldOfNodes([&](std::size_t node) { return ranks.at(painted_->cellAt(node)); });
                 },
                 [&](const field_source::OfShape& own) { return fieldOfShape(info, own); },
                 [&](const std::shared_ptr<const SpatialFactor>& factor) {
                   return fieldOfNodes([&](std::size_t node) { return factor->values[node]; });
                 }},
      source);
  return {std::move(sample), domain().grid.isSolid() ? solid() : nullptr,
          conduction_ ? conduction_->glowAt(now()) : std::vector<float>()};
}

std::shared_ptr<const Field> Tissue::fieldOfNodes(const std::function<double(std::size_t node)>& valueAt) {
  std::vector<float> values(domain().nodeCount(), NAN);
  for (std::size_t node = 0; node < values.size(); ++node) {
    if (painted_->isTissue(node)) values[node] = static_cast<float>(valueAt(node));
  }
  return std::make_shared<HostField>(std::move(values));
}

std::shared_ptr<const Field> Tissue::fieldOfShape(const FieldInfo& info,
                                                  const field_source::OfShape& source) {
  if (fixedField_.first == info.key) return fixedField_.second;
  const std::vector<double> values =
      source.name.empty() ? fileLabelsAtNodes(domain()) : fieldAtNodes(domain(), source.name);
  const std::vector<double>& numbers = info.categoryNumbers;
  fixedField_ = {
      info.key, fieldOfNodes([&](std::size_t node) {
        return numbers.empty()
                   ? values[node]
                   : static_cast<double>(std::ranges::lower_bound(numbers, values[node]) - numbers.begin());
      })};
  return fixedField_.second;
}

std::vector<MeshArrays> Tissue::filesOnMesh() {
  std::vector<MeshArrays> files = instruments_.maps.filesOnMesh();
  if (writesAnatomy(parameters_) && domain().mesh) files.push_back(anatomyOnMesh(*painted()));
  return files;
}

std::shared_ptr<const Solid> Tissue::solid() {
  if (solid_) return solid_;
  const std::shared_ptr<const Domain>& shape = setup().domain;
  Solid solid{.materials = std::vector<Solid::Material>(labels_.size()),
              .valueIndices = {shape, &shape->nodeAtPlace},
              .fibres = {shape, &shape->fibres},
              .radius = shape->radius,
              .mesh = shape->mesh,
              .scenery = {shape, &shape->scenery}};
  // With its vessels, the heart is taller than it is wide.
  if (shape->atria) solid.cylinderRadius = 0.8 * shape->radius;
  // Finding it takes a while, and the thread that draws must not wait for that.
  if (shape->mesh) shape->mesh->boundary();
  const auto hasPlaceInPicture = [&](std::size_t site) {
    if (shape->mesh) return !shape->sections[site].isLink();
    // A voxel that joins two periodic edges has none.
    const NodeIndex low = shape->grid.indexOf(site);
    return shape->grid.contains({low.x + 1, low.y + 1, low.z});
  };
  for (std::size_t site = 0; site < labels_.size(); ++site) {
    const Label value = painted_->labels()[site];
    if (value == label::outside || !hasPlaceInPicture(site)) continue;
    const bool isMarked = value == label::border || value != shape->labels[site];
    solid.materials[site] = isMarked ? Solid::Material::Marked : Solid::Material::Plain;
    if (value == label::scar) solid.materials[site] = Solid::Material::Inert;
  }
  solid_ = std::make_shared<Solid>(std::move(solid));
  return solid_;
}

Interior Tissue::interior() {
  Interior result = solver_->interior();
  result.caption = fmt::format("front at {:g} mV; filaments in blue", settings_.frontLevel);
  if (!result.triangles && !std::exchange(toldOfNoFront_, true)) {
    notify(
        "The wave front is found by an OpenCL kernel, so the host solver cannot show it. Choose an OpenCL "
        "device; pocl-opencl-icd provides one for any processor.");
  }
  return result;
}

}  // namespace rotorlab
