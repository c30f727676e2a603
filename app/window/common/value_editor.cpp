#include "app/window/common/value_editor.h"

#include <fmt/core.h>

#include <QComboBox>
#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <cmath>

#include <QAbstractItemView>
#include <QRegularExpression>
#include "app/qt/qt_text.h"
#include "core/simulation/field.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr int sliderPositions = 1000;

QLabel* plainLabel(const std::string& text) {
  auto* label = new QLabel(qt(text));
  label->setTextFormat(Qt::PlainText);
  return label;
}

/// A model's own names are long and have no spaces. They break between words, and never widen
/// the panel.
void wrapInPanel(QLabel& label) {
  static const QRegularExpression joint(R"((\.|_(?=[a-z]{4})))");
  label.setText(label.text().replace(joint, QStringLiteral("\\1\u200B")));
  label.setWordWrap(true);
  label.setMinimumWidth(1);
}

}  // namespace

ValueEditor::ValueEditor(ParameterSpec spec, const Value& value, Layout layout) : spec_(std::move(spec)) {
  if (spec_.sliderMinimum == spec_.sliderMaximum) {
    spec_.sliderMinimum = spec_.minimum;
    spec_.sliderMaximum = spec_.maximum;
  }
  setObjectName(qt(spec_.key));
  setAttribute(Qt::WA_StyledBackground);
  setToolTip(
      tooltip(spec_.help, spec_.choices.empty() ? spec_.key + ": " + describeRange(spec_) : spec_.key));
  const bool stacked = layout == Layout::Stacked;
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setHorizontalSpacing(6);
  grid->setVerticalSpacing(1);
  QLabel* label = plainLabel(spec_.label);
  grid->addWidget(label, 0, 0);
  if (stacked) {
    wrapInPanel(*label);
    grid->setColumnStretch(0, 1);
  }

  if (!spec_.choices.empty()) {
    makeList();
    grid->addWidget(list_, 0, 1);
  } else if (spec_.isText) {
    makeLineEdit();
    text_->setMinimumWidth(fontMetrics().averageCharWidth() * 16);
    grid->addWidget(text_, stacked ? 1 : 0, stacked ? 0 : 1, 1, 3);
  } else {
    addNumber(*grid, stacked);
  }
  for (QWidget* control : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    control->setAccessibleName(qt(spec_.label));
    control->installEventFilter(this);
  }
  showValue(value);
}

void ValueEditor::addNumber(QGridLayout& grid, bool stacked) {
  makeLineEdit();
  text_->setAlignment(Qt::AlignRight);
  text_->setFixedWidth(fontMetrics().horizontalAdvance(spec_.isShownAsBlock ? "00000" : "0.0000000"));
  QLabel* unit = plainLabel(printedUnit(spec_.shownUnit()).toStdString());
  unit->setObjectName("aside");
  if (stacked)
    unit->setFixedWidth(std::max(fontMetrics().horizontalAdvance("% block "), unit->sizeHint().width()));
  grid.addWidget(text_, 0, 2);
  grid.addWidget(unit, 0, 3);
  if (spec_.gloss) {
    gloss_ = plainLabel("");
    gloss_->setObjectName("aside");
    grid.addWidget(gloss_, stacked ? 2 : 0, stacked ? 0 : 4);
  }
  if (spec_.live && std::isfinite(spec_.sliderMaximum - spec_.sliderMinimum)) {
    makeSlider();
    if (!stacked) slider_->setMinimumWidth(50);
    if (!stacked) slider_->setMaximumWidth(100);
    grid.addWidget(slider_, stacked ? 1 : 0, stacked ? 0 : 1, 1, stacked ? 4 : 1);
  }
}

void ValueEditor::makeList() {
  list_ = new QComboBox;
  list_->setFocusPolicy(Qt::TabFocus);
  // The path of a file, or a model's long names, must not widen the panel.
  constexpr std::size_t mostLetters = 16;
  list_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  std::size_t longest = 0;
  for (const std::string& choice : spec_.choices) {
    list_->addItem(qt(spec_.shownChoice(choice)), qt(choice));
    longest = std::max(longest, spec_.shownChoice(choice).size());
  }
  list_->setMinimumContentsLength(static_cast<int>(std::min(mostLetters, longest * 3 / 4)));
  list_->view()->setMinimumWidth(list_->view()->sizeHintForColumn(0));
  connect(list_, &QComboBox::textActivated, this, [this](const QString& text) {
    emit edited(list_->itemData(list_->findText(text)).toString().toStdString());
  });
}

void ValueEditor::makeLineEdit() {
  text_ = new QLineEdit;
  connect(text_, &QLineEdit::editingFinished, this, [this] {
    if (!text_->isModified()) return;
    text_->setModified(false);
    const std::string typed = text_->text().toStdString();
    const std::optional<double> percent =
        spec_.isShownAsBlock ? parseNumber(QString(text_->text()).remove('%').toStdString()) : std::nullopt;
    emit edited(percent ? Value(spec_.meant(*percent)) : Value(typed));
  });
  // Give up the focus after Enter, so that keys work as shortcuts again.
  connect(text_, &QLineEdit::returnPressed, text_, qOverload<>(&QWidget::clearFocus));
}

void ValueEditor::makeSlider() {
  slider_ = new QSlider(Qt::Horizontal);
  slider_->setFocusPolicy(Qt::TabFocus);
  slider_->setRange(0, sliderPositions);
  slider_->setSingleStep(sliderPositions / 100);
  slider_->setPageStep(sliderPositions / 10);
  connect(slider_, &QSlider::valueChanged, this, [this](int position) {
    text_->setText(qt(fmt::format("{:g}", spec_.shown(valueAt(position)))));
    emit edited(valueAt(position));
  });
}

/// Rounded to a few hundred steps with short decimals.
double ValueEditor::valueAt(int position) const {
  if (spec_.isShownAsBlock) return spec_.meant(std::round(100.0 * position / sliderPositions));
  if (spec_.slidesInPowers) {
    const double value = spec_.sliderMinimum * std::pow(spec_.sliderMaximum / spec_.sliderMinimum,
                                                        1.0 * position / sliderPositions);
    return parseNumber(fmt::format("{:.0e}", value)).value_or(value);
  }
  const double span = spec_.sliderMaximum - spec_.sliderMinimum;
  const double step = std::pow(10.0, std::floor(std::log10(span / 50)));
  const double rounded =
      std::round((spec_.sliderMinimum + span * position / sliderPositions) / step) * step + 0.0;
  return std::clamp(parseNumber(fmt::format("{:g}", rounded)).value_or(rounded), spec_.minimum,
                    spec_.maximum);
}

void ValueEditor::showValue(const Value& value) {
  if (list_ != nullptr) {
    const QString text = qt(toText(value));
    // A file is shown by its name, since there is room only for the start of a path.
    if (list_->findData(text) < 0) list_->addItem(text.section('/', -1), text);
    list_->setCurrentIndex(list_->findData(text));
    return;
  }
  if (gloss_ != nullptr) gloss_->setText(qt(spec_.gloss(std::get<double>(value))));
  if (text_->isModified() || (slider_ != nullptr && slider_->isSliderDown())) return;
  const double number = spec_.isText ? 0 : std::get<double>(value);
  const QString text = qt(spec_.isText ? toText(value) : fmt::format("{:.7g}", spec_.shown(number)));
  if (text_->text() != text) text_->setText(text);
  if (slider_ == nullptr || valueAt(slider_->value()) == number) return;
  const QSignalBlocker quiet(slider_);
  const double share = FieldInfo{.minimum = spec_.sliderMinimum,
                                 .maximum = spec_.sliderMaximum,
                                 .isLogarithmic = spec_.slidesInPowers}
                           .shareOf(number);
  slider_->setValue(static_cast<int>(
      std::lround(std::clamp(spec_.isShownAsBlock ? 1 - share : share, 0.0, 1.0) * sliderPositions)));
}

bool ValueEditor::eventFilter(QObject* watched, QEvent* event) {
  // Select the text later, or the click that gave the focus would deselect it.
  if (watched == text_ && event->type() == QEvent::FocusIn) {
    QMetaObject::invokeMethod(text_, &QLineEdit::selectAll, Qt::QueuedConnection);
  }
  // The wheel scrolls the panel, and never changes a value in passing.
  if (event->type() != QEvent::Wheel) return false;
  event->ignore();
  return true;
}

}  // namespace rotorlab
