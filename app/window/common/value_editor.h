#pragma once

#include <QWidget>

#include "core/simulation/parameter.h"

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace rotorlab {

/// Edits one parameter as its declaration asks: a list for choices, a line for free text, or a number with
/// its unit, and a slider if it is live.
class ValueEditor : public QWidget {
  Q_OBJECT

 public:
  enum class Layout : std::uint8_t { Stacked, InLine };

  ValueEditor(ParameterSpec spec, const Value& value, Layout layout);

  /// Shows a value without a signal, unless the user is in the middle of changing it.
  void showValue(const Value& value);

 signals:
  /// Text that was typed has not been checked yet.
  void edited(const rotorlab::Value& value);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void addNumber(QGridLayout& grid, bool stacked);
  void makeList();
  void makeLineEdit();
  void makeSlider();
  double valueAt(int position) const;

  ParameterSpec spec_;
  QComboBox* list_ = nullptr;
  QLineEdit* text_ = nullptr;
  QSlider* slider_ = nullptr;
  QLabel* gloss_ = nullptr;
};

}  // namespace rotorlab
