#include "app/window/guide/step_form.h"

#include <fmt/core.h>
#include <QBoxLayout>
#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QToolButton>
#include "app/qt/qt_text.h"
#include "lib/lesson/storyboard.h"

namespace rotorlab {

StepForm::StepForm()
    : action_(new QLabel),
      text_(new QPlainTextEdit),
      picture_(new QPushButton),
      play_(new QDoubleSpinBox),
      asks_(new QCheckBox("Ask this as a question")),
      explanation_(new QPlainTextEdit),
      note_(new QLabel) {
  action_->setObjectName("aside");
  action_->setTextFormat(Qt::PlainText);
  action_->setWordWrap(true);
  text_->setObjectName("step-text");
  text_->setAccessibleName("Text of the step");
  text_->setPlaceholderText("What the class reads before this step plays");
  text_->setTabChangesFocus(true);
  text_->setMinimumHeight(4 * fontMetrics().height());
  // It takes the room that a question leaves.
  text_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  text_->installEventFilter(this);
  picture_->setObjectName("step-picture");
  play_->setObjectName("step-play");
  play_->setAccessibleName("How long the step plays");
  play_->setRange(0, 1e9);
  play_->setDecimals(1);
  play_->setKeyboardTracking(false);
  play_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  asks_->setObjectName("step-asks");
  asks_->setToolTip(tooltip("The class chooses an answer. The step then plays, and explains."));

  auto* styles = new QHBoxLayout;
  for (const auto& [label, mark] : {std::pair{"Bold", "**"}, {"Italic", "*"}}) {
    auto* button = new QPushButton(label);
    button->setObjectName(QString("step-") + label);
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolTip(
        tooltip(fmt::format("Select some words first. Or type {0}asterisks{0} round them.", mark),
                fmt::format("Key: Ctrl+{}", label[0])));
    connect(button, &QPushButton::clicked, this, [this, own = QString(mark)] { emphasise(own); });
    styles->addWidget(button);
  }
  styles->addWidget(picture_, 1);
  auto* length = new QHBoxLayout;
  length->addWidget(new QLabel("Then play for"));
  length->addWidget(play_, 1);
  QWidget* question = makeQuestion();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(text_, 1);
  column->addLayout(styles);
  column->addWidget(action_);
  column->addLayout(length);
  column->addWidget(asks_);
  column->addWidget(question);
  question->hide();

  connect(asks_, &QCheckBox::toggled, question, &QWidget::setVisible);
  connect(asks_, &QCheckBox::clicked, this, [this] { emit edited(asks_); });
  for (QPlainTextEdit* field : {text_, explanation_})
    connect(field, &QPlainTextEdit::textChanged, this, [this, field] { emit edited(field); });
  connect(play_, &QDoubleSpinBox::valueChanged, this, [this] {
    playWasEdited_ = true;
    emit edited(play_);
  });
  connect(picture_, &QPushButton::clicked, this,
          [this] { emit hasPicture_ ? pictureRemoved() : pictureRequested(); });
}

/// While the user types, Ctrl+B means bold and not the window's Side by Side.
bool StepForm::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
  const auto& key = dynamic_cast<const QKeyEvent&>(*event);
  const bool isBold = key.matches(QKeySequence::Bold);
  if (!isBold && !key.matches(QKeySequence::Italic)) return false;
  if (event->type() == QEvent::KeyPress) emphasise(isBold ? "**" : "*");
  event->accept();
  return true;
}

QWidget* StepForm::makeQuestion() {
  auto* question = new QWidget;
  auto* grid = new QGridLayout(question);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setVerticalSpacing(3);
  int row = 0;
  for (std::size_t i = 0; i < mostChoices; ++i, ++row) {
    QRadioButton* right = isRight_.at(i) = new QRadioButton(qt(letterOfChoice(i)));
    QLineEdit* choice = choices_.at(i) = new QLineEdit;
    right->setObjectName(qt("right-" + letterOfChoice(i)));
    right->setToolTip(tooltip("This is the right answer."));
    choice->setObjectName(qt("choice-" + letterOfChoice(i)));
    choice->setAccessibleName(qt("Choice " + letterOfChoice(i)));
    choice->setPlaceholderText(i < 2 ? "An answer; tick the right one" : "One more answer");
    grid->addWidget(right, row, 0);
    grid->addWidget(choice, row, 1);
    connect(right, &QRadioButton::clicked, this, [this, right] { emit edited(right); });
    connect(choice, &QLineEdit::textEdited, this, [this, choice] {
      showRows();
      emit edited(choice);
    });
  }
  explanation_->setObjectName("step-explanation");
  explanation_->setAccessibleName("Explanation");
  explanation_->setPlaceholderText("The explanation, shown once the step has played");
  explanation_->setTabChangesFocus(true);
  explanation_->setFixedHeight(3 * fontMetrics().height());
  note_->setObjectName("step-note");
  note_->setWordWrap(true);
  grid->addWidget(explanation_, row, 0, 1, 2);
  grid->addWidget(note_, row + 1, 0, 1, 2);
  return question;
}

/// Those that have a text, and one more.
void StepForm::showRows() {
  std::size_t shown = 2;
  for (std::size_t i = 0; i < mostChoices; ++i) {
    if (!choices_.at(i)->text().isEmpty()) shown = std::max(shown, i + 2);
  }
  for (std::size_t i = 0; i < mostChoices; ++i) {
    choices_.at(i)->setVisible(i < shown);
    isRight_.at(i)->setVisible(i < shown);
  }
}

void StepForm::emphasise(const QString& mark) {
  QTextCursor cursor = text_->textCursor();
  if (!cursor.hasSelection()) cursor.select(QTextCursor::WordUnderCursor);
  // Between words, it opens or closes the emphasis, as in a word processor.
  const QString before = text_->toPlainText().left(text_->textCursor().position());
  if (!text_->textCursor().hasSelection() && (!cursor.hasSelection() || before.count(mark) % 2 == 1)) {
    text_->insertPlainText(mark);
    text_->setFocus();
    return;
  }
  QStringList lines = cursor.selectedText().split(QChar::ParagraphSeparator);
  for (QString& line : lines) {
    const QString words = line.trimmed();
    const bool hasIt = words.size() > 2 * mark.size() && words.startsWith(mark) && words.endsWith(mark);
    if (!words.isEmpty())
      line.replace(words,
                   hasIt ? words.mid(mark.size(), words.size() - 2 * mark.size()) : mark + words + mark);
  }
  cursor.insertText(lines.join('\n'));
  text_->setFocus();
}

void StepForm::showStep(const LessonStep& step, const std::string& action, const std::string& unit) {
  const QSignalBlocker quiet(this);
  action_->setText(qt("What it does: " + action + "."));
  text_->setPlainText(qt(step.text));
  hasPicture_ = !step.picture.empty();
  picture_->setText(hasPicture_ ? "Remove Picture" : "Add Picture…");
  play_->setSuffix(qt(" " + unit));
  play_->setValue(step.play);
  playWasEdited_ = false;
  asks_->setChecked(step.isQuestion());
  for (std::size_t i = 0; i < mostChoices; ++i)
    choices_.at(i)->setText(i < step.choices.size() ? qt(step.choices[i]) : "");
  for (std::size_t i = 0; i < mostChoices; ++i) {
    // No answer is right until the user says so, and Qt unticks a radio button only while it is on its own.
    isRight_.at(i)->setAutoExclusive(false);
    isRight_.at(i)->setChecked(i + 1 == step.answer);
    isRight_.at(i)->setAutoExclusive(true);
  }
  explanation_->setPlainText(qt(step.explanation));
  note_->hide();
  showRows();
}

void StepForm::beginTyping() {
  text_->setFocus();
  text_->selectAll();
}

void StepForm::readInto(LessonStep& step) {
  // A step cannot be without a text.
  const QString text = text_->toPlainText().trimmed();
  step.text = text.isEmpty() ? "…" : text.toStdString();
  // The box shows only one decimal of a length that may have more.
  if (playWasEdited_) step.play = play_->value();
  step.choices.clear();
  step.answer = 0;
  for (std::size_t i = 0; i < mostChoices && asks_->isChecked(); ++i) {
    const QString choice = choices_.at(i)->text().trimmed();
    if (choice.isEmpty()) continue;
    step.choices.push_back(choice.toStdString());
    if (isRight_.at(i)->isChecked()) step.answer = step.choices.size();
  }
  const bool isWhole = step.choices.size() >= 2 && step.answer > 0;
  note_->setText("To keep it, give two answers and tick the right one.");
  note_->setVisible(!isWhole);
  step.explanation = isWhole ? explanation_->toPlainText().trimmed().toStdString() : "";
  if (isWhole) return;
  step.choices.clear();
  step.answer = 0;
}

}  // namespace rotorlab
