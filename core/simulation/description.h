#pragma once

#include <any>
#include <functional>
#include <stdexcept>

#include "core/simulation/clock.h"
#include "core/simulation/event.h"
#include "core/simulation/outputs.h"

namespace rotorlab {

/// A kind of event that a simulation takes.
struct ActionSpec {
  std::string name;
  std::string help;
  std::vector<ParameterSpec> arguments;
  /// Turns the checked arguments into the simulation's own struct, which becomes Event::typed.
  std::function<std::any(const Parameters& arguments)> read;
  /// If true, a run applies the event at the last tick not after its time, and the simulation starts it at
  /// that exact time. An event that waited for a condition has a time in the past, and starts at once.
  bool startsBetweenTicks = false;
  /// Gives the arguments that follow from the given ones, such as a place from a node's number. It may be
  /// null.
  std::function<Settings(const Settings& given)> derive;
};

/// A mouse tool. A click makes an event of `action` with the arguments x and y; a drag adds
/// x2 and y2 if the action has them. The action's `live` arguments are the tool's options.
struct ToolSpec {
  std::string action;
  std::string label;
  std::string help;
  std::string shortcut;
  bool drawsLine = false;  ///< A drag is one event, from where it began to where it ended.
  bool setsGoing = false;  ///< Nothing comes of it until time passes, so the simple view then plays the run.
  bool needsOptions = false;  ///< It is of little use without its options, so the simple view shows them too.
};

/// A button that posts events, whose times count from the press.
struct CommandSpec {
  std::string name;
  std::string label;
  std::string help;
  std::string shortcut;
  std::vector<Event> events;
};

/// A camera and a cut that have a name, such as "four-chambers".
struct NamedView {
  std::string name;
  std::string label;
  Settings view;
};

/// How a simulation is first shown, and what the guide says about it.
struct Presentation {
  Settings view;         ///< Defaults for the keys that a scenario's [view] leaves out.
  double chartSpan = 0;  ///< How far back the charts of the series reach; 0 for two seconds.
  std::string equations;
  std::string paper;
  std::vector<NamedView> namedViews;  ///< Of a solid. Without any, it has those of a box.
  std::string firstGroup;             ///< Of parameters. The panel moves it to the top.
  bool exportsCharts = false;         ///< Pictures and movies have the charts unless they are left out.
  std::string about;  ///< A sentence for a newcomer, on what is drawn and what its colours mean.
  /// What the simple view offers: parameters, aids, tools and buttons, by their keys.
  std::vector<std::string> controls;
  std::string mainChart;  ///< What the simple view shows, as View::charts would name it; if empty, the first.
  Settings comparison;    ///< The parameter in which a copy differs at first, with its value there.
};

/// All that the window, the command line and the exporter know about a simulation.
struct Description {
  Clock clock;
  std::vector<OutputSpec> outputs;  ///< The first one has fields, and is drawn as the scene.
  std::vector<ColumnInfo> columns;  ///< Of the series, which every simulation has.
  std::vector<ActionSpec> actions;
  std::vector<ToolSpec> tools;
  std::vector<CommandSpec> commands;
  Presentation presentation;
  bool runsOnHost = false;  ///< It has no kernels, so it ignores the device.
  bool settles = false;     ///< The run ends by itself, as when an iteration converges.
  bool goesBackByReplay =
      false;  ///< Going back in time replays the run from its start, instead of using snapshots.

  /// The fields that the scene can show.
  const std::vector<FieldInfo>& fields() const;

  /// The first output of a kind, or null.
  template <typename Kind>
  const Kind* find() const {
    for (const OutputSpec& output : outputs) {
      if (const auto* found = std::get_if<Kind>(&output)) return found;
    }
    return nullptr;
  }

  /// Every output of a kind, in order.
  template <typename Kind>
  std::vector<Kind> all() const {
    std::vector<Kind> found;
    for (const OutputSpec& output : outputs) {
      if (const auto* one = std::get_if<Kind>(&output)) found.push_back(*one);
    }
    return found;
  }

  /// The output that is drawn as the scene, for code that knows its kind.
  template <typename Kind>
  Kind& scene() {
    return std::get<Kind>(outputs.at(0));
  }
  template <typename Kind>
  const Kind& scene() const {
    return std::get<Kind>(outputs.at(0));
  }
};

/// Calls `visit` with the output that is drawn as the scene. It has to take every kind that has fields.
template <typename Visit>
auto visitScene(const Description& description, Visit visit)
    -> std::invoke_result_t<Visit, const GridOutput&> {
  return std::visit(
      [&]<typename Kind>(const Kind& kind) -> std::invoke_result_t<Visit, const GridOutput&> {
        if constexpr (HasFields<Kind>) return visit(kind);
        throw std::logic_error("A simulation's first output must have fields.");
      },
      description.outputs.at(0));
}

double chartSpanOf(const Description& description);

/// Whether the scene is a grid of three dimensions, or a mesh.
bool showsSolid(const Description& description);

}  // namespace rotorlab
