#pragma once

#include <QString>
#include <string>

namespace rotorlab {

inline QString qt(const std::string& text) {
  return QString::fromStdString(text);
}

/// Escapes text for a tooltip, which would otherwise read it as markup, and lets it wrap.
inline QString tooltip(const std::string& text, const std::string& aside = {}) {
  const QString second =
      aside.empty() ? "" : "<br><span style='font-style:italic'>" + qt(aside).toHtmlEscaped() + "</span>";
  return "<qt>" + qt(text).toHtmlEscaped() + second + "</qt>";
}

/// A unit as it is printed: "mS/cm²" for "mS/cm^2".
inline QString printedUnit(const std::string& unit) {
  return qt(unit)
      .replace("^2", "²")
      .replace("^3", "³")
      .replace("uF", "µF")
      .replace("uA", "µA")
      .replace("uM", "µM");
}

/// The typeface of the scene's own text, for what stands beside it in a picture.
inline constexpr const char* figureTypeface = "DejaVu Sans";

}  // namespace rotorlab
