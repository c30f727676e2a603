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

}  // namespace rotorlab
