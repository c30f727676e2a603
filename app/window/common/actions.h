#pragma once

#include <QAction>
#include <functional>
#include <string>

namespace rotorlab {

struct ActionText {
  std::string name;  ///< Names the object, and its icon if there is one.
  std::string label;
  std::string help;
  std::string shortcut;
};

/// An action whose tooltip names its key.
QAction* makeAction(QObject& parent, const ActionText& text, const std::function<void()>& onTrigger);

}  // namespace rotorlab
