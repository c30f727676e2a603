#include "app/window/source/source_pane.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QShortcut>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include <algorithm>
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {
namespace {

/// For P-Lingua, the comments and header of DIMACS, and cell models.
class Highlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override {
    if (document()->property("isCellModel").toBool()) {
      paintCellModel(text);
    } else {
      paintSystem(text);
    }
  }

 private:
  void paintCellModel(const QString& text) {
    static const std::array<std::pair<QRegularExpression, int>, 3> patterns = {
        {{QRegularExpression(R"(\b\d[\d.]*(e[+-]?\d+)?)"), 7},
         {QRegularExpression(R"(\b(dot|if|piecewise|in|bind|label|use|as)\b)"), 5},
         {QRegularExpression(R"(^\[.*\])"), 0}}};
    for (const auto& [pattern, colour] : patterns) {
      for (const QRegularExpressionMatch& match : pattern.globalMatch(text))
        paint(match.capturedStart(), match.capturedLength(), themedColour(colour));
    }
    static const QRegularExpression remark("[#:]");
    if (const qsizetype start = text.indexOf(remark); start >= 0)
      paint(start, text.size() - start, theme().dimText.faded(0.8));
  }

  void paintSystem(const QString& text) {
    static const std::array<std::pair<QRegularExpression, int>, 5> patterns = {
        {{QRegularExpression(R"(\b\d+\b)"), 7},
         {QRegularExpression(R"([+-](?=\s*\[)|-?->|[\[\]])"), 0},
         {QRegularExpression(R"('\w+)"), 2},
         {QRegularExpression(R"(@\w+|\b(?i:def|call|let)\b|^p cnf)"), 5},
         {QRegularExpression(R"("[^"]*")"), 8}}};
    static const QRegularExpression comment(R"(//.*|^c( (?![=\[+-]).*|$)|/\*.*?(\*/|(?<open>$)))");
    for (const auto& [pattern, colour] : patterns) {
      for (const QRegularExpressionMatch& match : pattern.globalMatch(text))
        paint(match.capturedStart(), match.capturedLength(), themedColour(colour));
    }
    // A comment that is still open is opened again.
    const QString prefix = previousBlockState() == 1 ? "/*" : "";
    setCurrentBlockState(0);
    for (const QRegularExpressionMatch& match : comment.globalMatch(prefix + text)) {
      const qsizetype start = std::max<qsizetype>(match.capturedStart() - prefix.size(), 0);
      paint(start, match.capturedEnd() - prefix.size() - start, theme().dimText.faded(0.8));
      if (match.capturedStart("open") >= 0) setCurrentBlockState(1);
    }
  }

  void paint(qsizetype start, qsizetype length, Colour colour) {
    setFormat(static_cast<int>(start), static_cast<int>(length), toQt(colour));
  }
};

}  // namespace

SourcePane::SourcePane(RunController& controller)
    : controller_(&controller), editor_(new QPlainTextEdit), place_(new QLabel), error_(new QLabel) {
  editor_->setObjectName("source");
  editor_->setAccessibleName("Text of the model");
  editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  editor_->setLineWrapMode(QPlainTextEdit::NoWrap);
  editor_->setTabChangesFocus(true);
  new Highlighter(editor_->document());
  auto* run = new QPushButton("Run Again");
  run->setObjectName("run-again");
  run->setToolTip(tooltip(
      "Start again with this text. The file on disk stays as it is; Save Scenario keeps your changes.",
      "Key: Ctrl+Return"));
  place_->setObjectName("aside");
  error_->setObjectName("source-error");
  error_->setWordWrap(true);
  for (QLabel* label : {place_, error_}) label->setTextFormat(Qt::PlainText);
  auto* row = new QHBoxLayout;
  row->setContentsMargins(8, 3, 8, 3);
  row->setSpacing(12);
  row->addWidget(run);
  row->addWidget(place_);
  row->addWidget(error_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addLayout(row);
  column->addWidget(editor_, 1);

  connect(run, &QPushButton::clicked, this, &SourcePane::runAgain);
  connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, this,
          &SourcePane::runAgain);
  connect(editor_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePane::showPlace);
  connect(&controller, &RunController::noticed, this, &SourcePane::markError);
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    const auto* source = setup.experiment.description().find<SourceOutput>();
    if (source == nullptr) {
      hide();
      return;
    }
    Scenario scenario = setup.base;
    if (source->make) scenario.files[source->file] = source->make();
    adopt(std::move(scenario), source->file);
    sourceKey_ = source->key;
  });
  hide();
}

void SourcePane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange)
    editor_->document()->findChild<QSyntaxHighlighter*>()->rehighlight();
}

void SourcePane::setVisible(bool visible) {
  QWidget::setVisible(visible);
  emit shown(visible);
}

/// Edits that have not been run yet survive a restart of the same text.
void SourcePane::adopt(Scenario scenario, const std::string& fileName) {
  const std::string& text = scenario.attach(fileName);
  const bool isKnown =
      fileName == fileName_ && (text == scenario_.files[fileName] || qt(text) == editor_->toPlainText());
  editor_->document()->setProperty("isCellModel", extensionOf(fileName) == ".mmt");
  if (!isKnown) editor_->setPlainText(qt(text));
  scenario_ = std::move(scenario);
  fileName_ = fileName;
  editor_->setExtraSelections({});
  error_->clear();
  showPlace();
}

void SourcePane::runAgain() {
  scenario_.files[fileName_] = editor_->toPlainText().toStdString();
  if (!sourceKey_.empty()) {
    // Drop the overrides of constants, so that the edited text decides them.
    const SimulationKind& kind = kindOf(scenario_);
    const auto isConstant = [&](const auto& entry) {
      return std::ranges::count(entry.first, '.') > 1 && kind.dependsOn(lowerCase(entry.first), sourceKey_);
    };
    std::erase_if(scenario_.parameters, isConstant);
    scenario_.parameters[sourceKey_] = {fileName_};
    scenario_.setStepsAside();
  }
  const RunSetup* setup = controller_->current();
  if (setup != nullptr && setup->base.origin == scenario_.origin)
    scenario_.view = settingsOf(setup->view, setup->experiment.description());
  controller_->open(scenario_, false, true);
}

void SourcePane::markError(const Notice& notice) {
  static const QRegularExpression located(R"(^(.+?\.(?:pli|cnf|mmt)):(\d+):(?:(\d+):)? (.*))",
                                          QRegularExpression::CaseInsensitiveOption);
  const QRegularExpressionMatch match = located.match(qt(notice.text));
  if (!notice.isError || !match.hasMatch()) return;
  try {
    if (match.captured(1).toStdString() != fileName_) sourceKey_.clear();
    adopt(controller_->lastAskedFor(), match.captured(1).toStdString());
  } catch (const InputError&) {
    return;  // The banner has the message.
  }
  const QTextBlock line =
      editor_->document()->findBlockByNumber(std::min(match.captured(2).toInt(), editor_->blockCount()) - 1);
  QTextEdit::ExtraSelection mark{QTextCursor(line), {}};
  mark.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor,
                           std::clamp(match.captured(3).toInt(), 1, line.length()) - 1);
  mark.format.setBackground(toQt(theme().error.faded(0.6)));
  mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  editor_->setExtraSelections({mark});
  editor_->setTextCursor(mark.cursor);
  error_->setText("Line " + match.captured(2) + ": " + match.captured(4));
  show();
  editor_->centerCursor();
  editor_->setFocus();
}

void SourcePane::showPlace() {
  const QTextCursor cursor = editor_->textCursor();
  place_->setText(qt(std::filesystem::path(fileName_).filename().string()) +
                  QString(":%1:%2").arg(cursor.blockNumber() + 1).arg(cursor.positionInBlock() + 1));
}

}  // namespace rotorlab
