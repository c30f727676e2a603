#pragma once

#include <QScrollArea>
#include <map>
#include <set>

#include "app/window/common/run_controller.h"

class QVBoxLayout;

namespace rotorlab {

class ValueEditor;

/// An editor for each parameter of the run, in groups that fold.
class ParameterPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit ParameterPanel(RunController& controller);

  /// Unfolds a parameter's editor and scrolls to it. Null if there is none.
  QWidget* reveal(const std::string& key);

 private:
  void rebuild(const Parameters& parameters);
  void addGroup(QVBoxLayout& column, const std::string& group, const Parameters& parameters);
  void addEditor(QVBoxLayout& column, const ParameterSpec& spec, const Value& value);

  RunController* controller_;
  std::map<std::string, ValueEditor*> editors_;
  std::set<std::string> toggled_;  ///< The folds that the user has opened or closed.
};

}  // namespace rotorlab
