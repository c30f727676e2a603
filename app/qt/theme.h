#pragma once

#include <QColor>
#include <QIcon>
#include <string>

#include "app/render/colour/colours.h"

namespace rotorlab {

/// Styles the whole application as theme() says. It may be called again.
void applyTheme();

/// From resources/icons; empty if there is none of that name.
QIcon icon(const std::string& name);

inline QColor toQt(Colour colour) {
  return {colour.red, colour.green, colour.blue, colour.alpha};
}

}  // namespace rotorlab
