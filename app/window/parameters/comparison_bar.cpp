#include "app/window/parameters/comparison_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

#include "app/qt/qt_text.h"
#include "app/window/common/value_editor.h"

namespace rotorlab {

ComparisonBar::ComparisonBar(RunController& controller) : controller_(&controller), keys_(new QComboBox) {
  setObjectName("solid-controls");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  keys_->setObjectName("compared-key");
  keys_->setAccessibleName("The parameter that differs");
  keys_->setToolTip(
      tooltip("A slider differs from now on. Any other parameter differs from the start, and the copy then "
              "has to catch up."));
  keys_->setFocusPolicy(Qt::TabFocus);
  keys_->setMaxVisibleItems(25);
  keys_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  keys_->setMinimumContentsLength(20);
  auto* close = new QPushButton("Close the Copy");
  close->setFocusPolicy(Qt::TabFocus);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 3, 10, 3);
  row->setSpacing(10);
  row->addWidget(new QLabel("On the right, dashed:"));
  row->addWidget(keys_);
  row->addStretch();
  row->addWidget(close);

  connect(close, &QPushButton::clicked, &controller, &RunController::endComparison);
  connect(keys_, &QComboBox::activated, this,
          [this] { choose(keys_->currentData().toString().toStdString()); });
  connect(&controller, &RunController::opened, this, &QWidget::hide);
  connect(&controller, &RunController::copyChanged, this, &ComparisonBar::rebuild);
  connect(&controller, &RunController::parametersChanged, this, [this] {
    if (const auto& compared = controller_->compared(); compared && editor_ != nullptr)
      editor_->showValue(compared->copy);
  });
  hide();
}

void ComparisonBar::toggle() {
  if (controller_->current() == nullptr) return;
  if (controller_->compared()) {
    controller_->endComparison();
    return;
  }
  const auto& [key, usual] =
      *controller_->current()->experiment.description().presentation.comparison.begin();
  // If a slider has since taken the original to that value, the copy gets the one that it started with.
  const bool isTaken = controller_->parameters().at(key).value == usual.value;
  controller_->compare(key, isTaken ? controller_->current()->experiment.parameters.value(key) : usual.value);
}

void ComparisonBar::choose(const std::string& key) {
  controller_->compare(key, controller_->parameters().at(key).value);
}

void ComparisonBar::rebuild() {
  const std::optional<Compared>& compared = controller_->compared();
  setVisible(compared.has_value());
  if (!compared) return;
  const Parameters& parameters = controller_->current()->experiment.parameters;
  keys_->clear();
  for (const std::string& group : parameters.groups()) {
    for (const ParameterSpec& spec : parameters.specs()) {
      if (spec.group == group) keys_->addItem(qt(group + ": " + spec.label), qt(spec.key));
    }
  }
  keys_->setCurrentIndex(keys_->findData(qt(compared->key)));

  if (editor_ != nullptr) {
    editor_->setObjectName("");
    editor_->hide();
    editor_->deleteLater();
  }
  editor_ = new ValueEditor(parameters.spec(compared->key), compared->copy, ValueEditor::Layout::InLine);
  editor_->setObjectName("compared-value");
  editor_->findChild<QLabel*>()->hide();
  qobject_cast<QHBoxLayout*>(layout())->insertWidget(2, editor_);
  connect(editor_, &ValueEditor::edited, this,
          [this, key = compared->key](const Value& value) { controller_->compare(key, value); });
}

}  // namespace rotorlab
