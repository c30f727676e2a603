#include "core/cardiac/tissue/heart_setup.h"

#include "core/cardiac/anatomy/heart_surface.h"
#include "core/cardiac/conduction/conduction_system.h"
#include "core/cardiac/ecg/twelve_leads.h"
#include "core/cardiac/tissue/actions.h"
#include "core/cardiac/tissue/places.h"
#include "core/support/resources.h"

namespace rotorlab {
namespace {

constexpr const char* conductionGroup = "Conduction system";

ActionSpec cutAction(const Domain& domain) {
  std::vector<ParameterSpec> arguments = strokeArgumentsOn(domain);
  arguments.push_back(
      withSlider({"radius", "Radius", "mm", 4.0, 0, 10'000, "The radius of the brush."}, 1, 15));
  return {"cut",
          "Cuts the fibres of the conduction system in a spot or a stroke, and leaves the muscle whole.",
          arguments, [](const Parameters& given) {
            return tissue_action::Any(tissue_action::CutFibres{spaceOfBrush(given)});
          }};
}

ActionSpec moveElectrodeAction(const std::shared_ptr<const Body>& body) {
  const std::vector<std::string> names(electrodeNames.begin(), electrodeNames.end());
  const auto [lowest, highest] = body->heights();
  return {"move-electrode",
          "Moves one of the twelve leads' electrodes on the skin.",
          {{.key = "electrode",
            .label = "Electrode",
            .initial = names[0],
            .help = "Which one.",
            .required = true,
            .choices = names},
           {.key = "angle",
            .label = "Angle",
            .unit = "°",
            .minimum = -180,
            .maximum = 180,
            .help = "Round the body, from the breastbone towards the left.",
            .required = true},
           {.key = "height",
            .label = "Height",
            .unit = "mm",
            .minimum = lowest,
            .maximum = highest,
            .help = "Above the middle of the heart.",
            .required = true}},
          [body, names](const Parameters& given) {
            return tissue_action::Any(tissue_action::MoveElectrode{
                static_cast<std::size_t>(std::ranges::find(names, given.text("electrode")) - names.begin()),
                body->placeOf({given.number("angle"), given.number("height")})});
          }};
}

}  // namespace

void declareHeartDetail(ParameterReader& reader) {
  if (reader.peek("tissue.shape") != "heart" && !reader.isGiven("heart.detail")) return;
  reader.beginGroup("Heart");
  const std::string detail = reader.text({.key = "heart.detail",
                                          .label = "Detail",
                                          .initial = "classroom",
                                          .help = "The classroom heart has simple cells on a coarse grid, "
                                                  "for any computer. The research heart has ionic "
                                                  "cells at 0.4 mm, for a graphics card.",
                                          .choices = {"classroom", "research"}});
  const std::string file = "resources/heart/" + detail + ".toml";
  reader.suggest(parseScenario(resource(file), file).parameters);
}

void declareHeart(ParameterReader& reader, Scenario& scenario, Domain& domain, TissueSetup& setup,
                  const ShapeReaders& readers) {
  const std::string key = "conduction.system";
  if (domain.ventricles || reader.isGiven(key) || reader.suggested().contains(key)) {
    reader.beginGroup(conductionGroup);
    const bool isOn =
        reader.text(
            {.key = key,
             .label = "Conduction system",
             .initial = "off",
             .help =
                 "A sinus node, an AV node, bundle branches and Purkinje fibres, which make the heart beat.",
             .choices = {"off", "on"}}) == "on";
    if (isOn && !domain.ventricles)
      throw InputError(reader.originOf(key), std::string("the conduction system ") + needsVentricles);
    if (isOn && domain.ventricles) {
      ConductionSystem::declare(reader, domain.atria.has_value());
      setup.network = std::make_shared<ConductionNetwork>(
          growConductionNetwork(domain, *domain.ventricles, reader.originOf(key)));
    }
  }
  setup.body = declareBody(reader, scenario, domain, readers);
}

void describeHeart(Description& description, const TissueSetup& setup) {
  const Domain& domain = *setup.domain;
  Presentation& presentation = description.presentation;
  if (domain.ventricles) {
    const Grid& box = domain.mesh ? description.scene<MeshOutput>().box : domain.grid;
    presentation.namedViews = viewsOfHeart(domain, *domain.ventricles, box);
  }
  if (domain.ventricles && (setup.network || domain.atria)) {
    presentation.view = presentation.namedViews.at(0).view;
    presentation.view["colours"] = {"muscle"};
  }
  if (setup.network) {
    presentation.firstGroup = conductionGroup;
    presentation.about =
        "This is a human heart. Red muscle is at rest, and yellow muscle is excited, which makes it "
        "contract.";
    // Of the tissue's own controls, the last drug stays.
    presentation.controls = {"stimulate",       "obstacle",           "shock",
                             "conduction.rate", "conduction.av_node", presentation.controls.back()};
    description.actions.push_back(cutAction(domain));
    description.tools.insert(
        description.tools.begin() + 3,
        {"cut", "Cut", "Click or drag to cut conducting fibres. A cut-open view shows them.", "C"});
    // The protocol is for tissue that lies still.
    std::erase_if(description.commands, [](const CommandSpec& command) { return command.name == "s1s2"; });
  }
  if (!setup.body) return;
  description.actions.push_back(moveElectrodeAction(setup.body));
  std::ranges::copy(TwelveLeads::columns(), std::back_inserter(description.columns));
  std::ranges::copy(TwelveLeads::plots(), std::back_inserter(description.outputs));
  presentation.view["charts"] = {TwelveLeads::plots()[0].name};
  presentation.exportsCharts = true;
}

}  // namespace rotorlab
