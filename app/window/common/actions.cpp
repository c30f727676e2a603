#include "app/window/common/actions.h"

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"

namespace rotorlab {

QAction* makeAction(QObject& parent, const ActionText& text, const std::function<void()>& onTrigger) {
  auto* action = new QAction(icon(text.name), qt(text.label), &parent);
  action->setObjectName(qt(text.name));
  action->setShortcut(QKeySequence(qt(text.shortcut)));
  action->setToolTip(tooltip(text.help, text.shortcut.empty() ? "" : "Key: " + text.shortcut));
  QObject::connect(action, &QAction::triggered, &parent, onTrigger);
  return action;
}

}  // namespace rotorlab
