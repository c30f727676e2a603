#pragma once

#include "core/cardiac/ecg/leads.h"
#include "core/cardiac/ecg/torso.h"
#include "core/cardiac/shapes/shapes.h"

namespace rotorlab {

using ElectrodePlaces = std::array<Point, electrodeNames.size()>;

/// The torso round a heart, with its electrodes. All is in the places of the heart's domain.
struct Body {
  /// A place on the skin, as on the map of the body's surface.
  struct OnSkin {
    double angle = 0;   ///< In degrees round the body, from the breastbone towards the left.
    double height = 0;  ///< In mm above the middle of the heart.
  };

  Surface skin;
  std::shared_ptr<const Torso> torso;
  ElectrodePlaces electrodes;
  Point heart;   ///< Its middle.
  Point centre;  ///< On the body's axis, level with that.
  Point left;    ///< Directions.
  Point head;
  double conductivity = 0;  ///< Of the torso, in S/m,
  double alongFibres = 0;   ///< and within the heart's cells.
  double acrossFibres = 0;
  double atrialShare = 1;  ///< Of those two, in the built-in atria.

  OnSkin onSkin(Point place) const;
  Point placeOf(OnSkin spot) const;
  /// The lowest and the highest that the skin has.
  std::pair<double, double> heights() const;
};

/// Declares the keys of the ECG, if the domain has ventricles or the user names a torso. Null if there is no
/// torso. Throws InputError.
std::shared_ptr<const Body> declareBody(ParameterReader& reader, Scenario& scenario, const Domain& domain,
                                        const ShapeReaders& readers);

/// From a table with a row for each electrode: its name, x, y and z. Throws InputError.
ElectrodePlaces parseElectrodes(const std::string& text, const std::string& file);

/// The closed skin of an adult man, and his electrodes, round ventricles that lie so.
Surface standardSkin(const VentricleFrame& frame);
ElectrodePlaces standardElectrodes(const VentricleFrame& frame);

}  // namespace rotorlab
