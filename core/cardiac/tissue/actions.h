#pragma once

#include <variant>

#include "core/cardiac/anatomy/selection.h"
#include "core/cardiac/cell/protocol.h"
#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/description.h"

namespace rotorlab {

/// What an event can do to a tissue. Lengths are in mm and times in ms.
namespace tissue_action {

struct Stimulate {
  Selection where;
  double radius = 0;    ///< Of the ring that marks it; 0 if there is none.
  double strength = 0;  ///< mV/ms
  double ceiling = 0;   ///< mV
  double duration = 0;
  double period = 0;                 ///< 0 unless it repeats for ever.
  double size = 0;                   ///< The radius or the thinnest side that was asked for; 0 if none was.
  std::vector<double> starts = {0};  ///< See Protocol.
  std::string protocol;              ///< Its name; not empty if it has more than one pulse.
};

struct Stop {
  std::string protocol;
};

/// Gives living tissue another label.
struct Paint {
  Selection where;
  Label label = label::scar;
  Selection::Space space;  ///< The brush itself, which also reaches the conduction system.
};

struct Erase {
  enum class What : std::uint8_t { All, Paint, Pacemakers, Probes, Electrodes, Line };

  Selection where;
  What what = What::All;
  Selection::Space space;

  bool removes(What kind) const { return what == What::All || what == kind; }
};

struct PlaceProbe {
  Point place;
};

struct PlaceElectrode {
  Point place;
  double distance = 0;  ///< At 0, the electrode is at the place itself.
};

struct DrawLine {
  Point from;
  Point to;
};

struct CutFibres {
  Selection::Space space;
};

struct MoveElectrode {
  std::size_t electrode = 0;  ///< One of the twelve leads'.
  Point place;
};

struct Rest {};
struct Unblock {};

using Any = std::variant<Stimulate, Paint, Erase, PlaceProbe, PlaceElectrode, DrawLine, CutFibres,
                         MoveElectrode, Rest, Unblock, Stop>;

}  // namespace tissue_action

/// What lies within `radius` of the stroke that the arguments give.
Selection::Space spaceOfBrush(const Parameters& arguments);

/// Fills in the actions, the mouse tools and the buttons. `beat` is that of the main cells.
void describeActions(Description& description, const TissueSetup& setup, const BeatShape& beat,
                     const Parameters& parameters);

}  // namespace rotorlab
