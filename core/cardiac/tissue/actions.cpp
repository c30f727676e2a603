#include "core/cardiac/tissue/actions.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include "core/cardiac/stepping/tissue_solver.h"
#include "core/cardiac/teaching/excitability.h"
#include "core/cardiac/tissue/places.h"
#include "core/simulation/place_arguments.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

using Specs = std::vector<ParameterSpec>;

Specs operator+(Specs first, const Specs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Specs brush(const Grid& grid, double share) {
  const double side = std::max({grid.nx, grid.ny, grid.nz}) * grid.spacing;
  const double larger =
      grid.isSolid() ? 2.5 : 1;  // A stimulus in 3D must be wider, since more tissue round it drains it.
  return {{.key = "radius",
           .label = "Radius",
           .unit = "mm",
           .initial = truncateToDigits(std::max(side * share * larger, 2 * grid.spacing), 1),
           .minimum = 0,
           .maximum = 10'000,
           .help = "The radius of the brush.",
           .live = true,
           .sliderMinimum = truncateToDigits(2 * grid.spacing, 1),
           .sliderMaximum = std::ceil(side * larger / 5)}};
}

Specs current(double strength, double duration, double ceiling) {
  return {{.key = "strength",
           .label = "Strength",
           .unit = "mV/ms",
           .initial = strength,
           .minimum = -10'000,
           .maximum = 10'000,
           .help = "The stimulus current over the membrane's capacitance: 1 mV/ms is 1 µA/µF. A negative one "
                   "hyperpolarises.",
           .live = true,
           .sliderMinimum = 1,
           .sliderMaximum = 100},
          {"duration", "Duration", "ms", duration, 0.01, 10'000, "How long the current flows."},
          {"ceiling", "Ceiling", "mV", ceiling, -100, 100,
           "The stimulus does not push the potential above this."}};
}

double optionalNumber(const Parameters& arguments, const std::string& key) {
  return arguments.contains(key) ? arguments.number(key) : 0;
}

Selection brushedBy(const Domain& domain, const Parameters& arguments) {
  return Selection::stroke(domain, placeIn(arguments),
                           placeIn(arguments, arguments.contains("x2") ? "2" : ""),
                           arguments.number("radius"));
}

Selection boxIn(const Domain& domain, const Parameters& arguments) {
  return Selection::ofShares(
      domain, {arguments.number("left"), arguments.number("bottom"), arguments.number("floor")},
      {arguments.number("right"), arguments.number("top"), arguments.number("roof")});
}

Selection blockIn(const Domain& domain, const Parameters& arguments) {
  return Selection::between(domain, placeIn(arguments), placeIn(arguments, "2"));
}

Selection conditionIn(const Domain& domain, const Parameters& arguments) {
  return Selection::where(domain, arguments.text("where"));
}

Selection everywhereIn(const Domain& domain, const Parameters& /*arguments*/) {
  return Selection::whole(domain);
}

/// In a file's frame, a place off the tissue is meant to be the electrode's own, as on a torso.
tissue_action::PlaceElectrode electrodeOf(const Domain& domain, const Parameters& arguments) {
  const Point place = placeOn(domain.grid, arguments);
  const bool isFree = domain.isInFileFrame && !arguments.isChosen("distance") && !isOnTissue(domain, place);
  return {place, isFree ? 0 : arguments.number("distance")};
}

/// See tissue_action::Stimulate::size.
double sizeOfStimulus(const Grid& grid, const Parameters& arguments) {
  if (arguments.contains("radius")) return arguments.number("radius");
  const auto between = [&](const char* first, const char* second) {
    return std::abs(optionalNumber(arguments, first) - optionalNumber(arguments, second));
  };
  const Point far = grid.extent();
  double thinnest = HUGE_VAL;
  for (const double side : {between("left", "right") * far.x + between("x", "x2"),
                            grid.isCable() ? 0 : between("bottom", "top") * far.y + between("y", "y2"),
                            grid.isSolid() ? between("floor", "roof") * far.z + between("z", "z2") : 0}) {
    if (side > 0) thinnest = std::min(thinnest, side);
  }
  return std::isfinite(thinnest) ? thinnest : 0;
}

using SharedDomain = std::shared_ptr<const Domain>;

/// `read` returns one of the structs of tissue_action.
template <typename Read>
ActionSpec tissueAction(const char* name, const char* help, Specs arguments, const Read& read) {
  return {name, help, std::move(arguments),
          [read](const Parameters& given) { return tissue_action::Any(read(given)); }};
}

std::vector<ActionSpec> stimulusActions(const SharedDomain& domain, const CellModel& model) {
  const Grid& grid = domain->grid;
  const Specs point = pointArgumentsOn(*domain);
  const Specs stroke = strokeArgumentsOn(*domain);
  const auto share = [](const char* key, double initial) {
    return ParameterSpec{key, key, "", initial, 0, 1, "An edge of the box, as a share of the tissue."};
  };
  const Specs box = {share("left", 0), share("right", 1), share("bottom", 0),
                     share("top", 1),  share("floor", 0), share("roof", 1)};
  const Specs condition = {
      {.key = "where",
       .label = "Where",
       .initial = "",
       .help = "A condition on x, y and z (mm) and the shape's fields, such as surface == 3.",
       .required = true,
       .isText = true}};
  const double period = std::clamp(model.annotations.number("pacing_period", 500), 1.0, 100'000.0);
  const auto stimulus = [&](const char* name, const char* help, const Specs& arguments, auto* where,
                            double usualPeriod = 0) {
    ActionSpec spec = tissueAction(
        name, help, arguments + Protocol::arguments(usualPeriod), [domain, where](const Parameters& given) {
          const Protocol protocol = Protocol::of(given);
          // A negative current never meets a ceiling.
          const double ceiling =
              given.number("strength") < 0 ? TissueSolver::blowUpMillivolts : given.number("ceiling");
          return tissue_action::Stimulate{
              where(*domain, given),
              optionalNumber(given, "radius"),
              given.number("strength"),
              ceiling,
              given.number("duration"),
              protocol.period,
              domain->mesh ? 0 : sizeOfStimulus(domain->grid, given),
              protocol.starts,
              protocol.name.empty() && protocol.starts.size() > 1 ? everyProtocol : protocol.name};
        });
    spec.startsBetweenTicks = true;
    return spec;
  };
  return {
      stimulus("stimulate", "Stimulates a spot or a stroke.", stroke + brush(grid, 0.035) + current(50, 2, 0),
               brushedBy),
      stimulus("stimulate-box", "Stimulates a box.", box + current(1000, 1, 0), boxIn),
      stimulus("stimulate-block", "Stimulates the nodes between two corners.", stroke + current(50, 2, 100),
               blockIn),
      stimulus("stimulate-where", "Stimulates the nodes at which a formula holds.",
               condition + current(50, 2, 0), conditionIn),
      stimulus("shock", "Stimulates the whole tissue.", current(1000, 30, 10), everywhereIn),
      stimulus("pacemaker", "Stimulates a spot again and again.",
               point + brush(grid, 0.025) + current(50, 2, 0), brushedBy, period),
      tissueAction("stop", "Stops stimuli, with all their pulses that are still to come.", {protocolToStop()},
                   [](const Parameters& given) { return tissue_action::Stop{given.text("protocol")}; })};
}

ActionSpec eraseAction(const SharedDomain& domain) {
  const Grid& grid = domain->grid;
  // In the order of tissue_action::Erase::What.
  const std::vector<std::string> kinds = {"all", "paint", "pacemakers", "probes", "electrodes", "line"};
  const ParameterSpec what{.key = "what",
                           .label = "Remove",
                           .initial = kinds[0],
                           .help = "Everything under the brush, or only things of one kind.",
                           .live = true,
                           .choices = kinds};
  return tissueAction(
      "erase", "Removes paint, pacemakers, probes, electrodes and the line, or only one of these kinds.",
      strokeArgumentsOn(*domain) + brush(grid, 0.045) + Specs{what},
      [domain, kinds](const Parameters& given) {
        return tissue_action::Erase{brushedBy(*domain, given),
                                    static_cast<tissue_action::Erase::What>(
                                        std::ranges::find(kinds, given.text("what")) - kinds.begin()),
                                    spaceOfBrush(given)};
      });
}

std::vector<ActionSpec> otherActions(const SharedDomain& domain) {
  const Grid& grid = domain->grid;
  const Specs point = pointArgumentsOn(*domain);
  const Specs stroke = strokeArgumentsOn(*domain);
  const auto painting = [&](Label value) {
    return [domain, value](const Parameters& given) {
      return tissue_action::Paint{brushedBy(*domain, given), value, spaceOfBrush(given)};
    };
  };
  const Specs distance = {withSlider(
      {"distance", "Distance", "mm", 10.0, 0, 1000, "From the place, outwards from the tissue."}, 1, 50)};
  return {
      tissueAction("obstacle", "Turns a spot or a stroke into scar, which does not conduct.",
                   stroke + brush(grid, 0.025), painting(label::scar)),
      tissueAction("border", "Turns the living tissue of a spot or a stroke into border zone.",
                   stroke + brush(grid, 0.025), painting(label::border)),
      eraseAction(domain),
      tissueAction("probe", "Records the potential at a node.", point,
                   [domain](const Parameters& given) {
                     const Point place = placeIn(given);
                     return tissue_action::PlaceProbe{
                         domain->mesh ? place : domain->grid.positionOf(nearestNode(domain->grid, place))};
                   }),
      tissueAction("electrode", "Records a pseudo-ECG outside the tissue, over a place.",
                   pointArgumentsOn(*domain, true) + distance,
                   [domain](const Parameters& given) { return electrodeOf(*domain, given); }),
      tissueAction("line", "Records the potential along a line.", stroke,
                   [grid](const Parameters& given) {
                     return tissue_action::DrawLine{placeOn(grid, given), placeOn(grid, given, "2")};
                   }),
      tissueAction("rest", "Returns every cell to its initial state, and stops stimuli and pacemakers.", {},
                   [](const Parameters& /*given*/) { return tissue_action::Rest(); }),
      tissueAction("unblock", "Lets the currents flow in tissue that tissue.start has blocked.", {},
                   [](const Parameters& /*given*/) { return tissue_action::Unblock(); })};
}

/// The default region is the last: the named one that comes last in the alphabet, or else the highest label.
ActionSpec paintAction(const TissueSetup& setup) {
  const Grid& grid = setup.domain->grid;
  ParameterSpec region{
      .key = "region", .label = "Region", .help = "The region that the brush paints.", .live = true};
  std::map<std::string, Label> labels;
  for (const auto& [value, one] : setup.regions) {
    region.initial = region.choices.emplace_back(one.name);
    labels[one.name] = value;
  }
  return tissueAction("paint", "Gives the living tissue of a spot or a stroke to a region.",
                      strokeArgumentsOn(*setup.domain) + brush(grid, 0.025) + Specs{region},
                      [domain = setup.domain, labels](const Parameters& given) {
                        return tissue_action::Paint{brushedBy(*domain, given),
                                                    labels.at(given.text("region"))};
                      });
}

/// Gives a stimulus as a multiple of what fires one cell. That is found when it is first needed.
std::function<std::string(double)> glossOfStrength(const std::shared_ptr<const CellType>& cells,
                                                   const Parameters& parameters) {
  return [cells, constants = cells->constants(parameters),
          least = std::make_shared<std::optional<double>>()](double strength) {
    if (!*least) *least = Excitability(*cells, constants).thresholdStrength();
    const double threshold = least->value_or(NAN);
    return threshold > 0 ? fmt::format("{:.1f} × threshold", strength / threshold) : std::string();
  };
}

std::vector<CommandSpec> commandsOn(const Grid& grid, const CellModel& model, const BeatShape& beat) {
  const double strip = std::min(1.0, std::max(2.0 / grid.spacing, 5.0) / grid.nx);
  constexpr double intoTheWave = 0.6;  // Past the centre, so that S2 ends in tissue that cannot yet conduct.
  const Condition waveBack{"Vm_centre_mV",
                           model.annotations.number("s2_level", std::fmax(-70, beat.rest + 8))};
  const double top = std::clamp(model.annotations.number("s2_top", 0.8), 0.0, 1.0);
  return {{"s1s2",
           "Make a Spiral",
           "The S1-S2 protocol: a plane wave from the left edge of a resting tissue, then a second stimulus "
           "across its back.",
           "S",
           {{.action = cancelAction},
            {.action = "rest"},
            {.action = "stimulate-box", .arguments = {{"right", {strip}}}},
            {.action = "stimulate-box",
             .arguments = {{"right", {intoTheWave}}, {"top", {top}}},
             .condition = waveBack}}},
          {"shock",
           "Shock",
           "Excites the whole tissue at once, as a defibrillator does.",
           "D",
           {{.action = cancelAction}, {.action = "shock"}}}};
}

}  // namespace

Selection::Space spaceOfBrush(const Parameters& arguments) {
  Selection::Space space{{}, placeIn(arguments), placeIn(arguments, "2"), arguments.number("radius")};
  space.box.add(space.from);
  space.box.add(space.to);
  space.box = space.box.widenedBy(space.radius);
  return space;
}

void describeActions(Description& description, const TissueSetup& setup, const BeatShape& beat,
                     const Parameters& parameters) {
  const Grid& grid = setup.domain->grid;
  const CellModel& model = setup.mainCells().model();
  description.actions = stimulusActions(setup.domain, model);
  const auto gloss = glossOfStrength(setup.regions.at(label::tissue).cells, parameters);
  for (ActionSpec& action : description.actions) {
    for (ParameterSpec& argument : action.arguments) {
      if (argument.key == "strength") argument.gloss = gloss;
    }
  }
  std::ranges::copy(otherActions(setup.domain), std::back_inserter(description.actions));
  description.actions.push_back(paintAction(setup));
  for (ActionSpec& action : description.actions) offerNodeNumbers(action, setup.domain);
  description.tools = {
      {"stimulate", "Stimulate", "Click or drag to start a wave.", "1", false, true},
      {"pacemaker", "Pacemaker", "Click to place a pacemaker.", "2"},
      {"obstacle", "Scar", "Click or drag to paint tissue that does not conduct.", "3"},
      {"erase", "Erase",
       "Click or drag to remove what is there, or only the kind that is chosen under Remove.", "4"},
      {"probe", "Probe", "Click to chart the potential at a point.", "5"},
      {"border", "Border", "Click or drag to paint tissue with the border zone's parameters.", "6"},
      {"electrode", "ECG", "Click to record a pseudo-ECG over a place.", "7"},
      {"line", "Line", "Drag a line, to plot the potential along it against time.", "8", true}};
  if (setup.regions.rbegin()->first > label::scar)
    description.tools.push_back(
        {"paint", "Region", "Click or drag to give tissue to the chosen region.", "9"});
  description.commands = commandsOn(grid, model, beat);
}

}  // namespace rotorlab
