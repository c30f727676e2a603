#include "app/window/menus/shape_dialog.h"

#include <fmt/core.h>

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QThreadPool>
#include <atomic>

#include "app/qt/qt_text.h"
#include "app/window/common/value_editor.h"
#include "app/window/menus/shape_picture.h"
#include "core/cardiac/shapes/preview.h"
#include "core/support/progress.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {
namespace {

constexpr int previewSide = 340;

QLabel* wrappedLabel(const std::string& text, const char* name = "") {
  auto* label = new QLabel(qt(text));
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  return label;
}

}  // namespace

/// The other thread owns all but `progress` until it sets `isDone`.
struct ShapeDialog::Work {
  ProgressText progress;
  std::shared_ptr<const ShapePreview> preview;
  QImage picture;
  std::string error;
  std::atomic<bool> isDone = false;
};

ShapeDialog::ShapeDialog(QWidget& window, Scenario scenario)
    : QDialog(&window),
      scenario_(std::move(scenario)),
      picture_(new QLabel),
      details_(new QScrollArea),
      status_(wrappedLabel("", "shape-status")) {
  setObjectName("shape-preview");
  setWindowTitle(qt("Open " + scenario_.title));
  picture_->setFixedSize(previewSide, previewSide);
  picture_->setScaledContents(true);
  picture_->setObjectName("shape-picture");
  picture_->setCursor(Qt::OpenHandCursor);
  picture_->setToolTip("Drag to turn the shape.");
  picture_->installEventFilter(this);
  picture_->setAccessibleName("The shape, coloured by its labels");
  details_->setWidgetResizable(true);
  details_->setFrameShape(QFrame::NoFrame);
  details_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  open_ = buttons->addButton("Run", QDialogButtonBox::AcceptRole);
  open_->setObjectName("run-shape");
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* layout = new QGridLayout(this);
  layout->addWidget(picture_, 0, 0, Qt::AlignTop);
  layout->addWidget(details_, 0, 1);
  layout->addWidget(status_, 1, 0, 1, 2);
  layout->addWidget(buttons, 2, 0, 1, 2);
  layout->setRowStretch(0, 1);
  resize(920, 620);
  poll_.setInterval(50);
  connect(&poll_, &QTimer::timeout, this, &ShapeDialog::takePreview);
  startPreview();
}

Scenario ShapeDialog::scenario() const {
  Scenario chosen = scenario_;
  // What the user has seen and let stand is theirs, and needs no warning.
  for (const ParameterSpec& spec : preview_ ? preview_->parameters.specs() : std::vector<ParameterSpec>()) {
    const Value& value = preview_->parameters.value(spec.key);
    if (spec.key == "tissue.unit" || spec.key.starts_with("tissue.label.") ||
        (spec.key != "tissue.shape" && choices_.contains(spec.key)))
      chosen.parameters[spec.key] = {value, scenario_.origin};
  }
  return chosen;
}

std::shared_ptr<const void> ShapeDialog::readFile() const {
  return preview_ ? preview_->file : nullptr;
}

void ShapeDialog::startPreview() {
  Scenario scenario = scenario_;
  for (const auto& [key, setting] : choices_) scenario.parameters[key] = setting;
  open_->setEnabled(false);
  work_ = std::make_shared<Work>();
  QThreadPool::globalInstance()->start([work = work_, scenario, turn = turn_, file = readFile()] {
    const ProgressListener listener = work->progress.listen();
    try {
      work->preview = std::make_shared<ShapePreview>(previewOf(scenario));
      work->picture = pictureOf(*work->preview, 3 * previewSide, turn);
    } catch (const std::exception& error) {
      work->error = error.what();
    }
    work->isDone = true;
  });
  poll_.start();
  takePreview();
}

void ShapeDialog::takePreview() {
  if (!work_->isDone) {
    const std::string progress = work_->progress.get();
    status_->setText(qt((progress.empty() ? "Looking at the file" : progress) + "…"));
    return;
  }
  poll_.stop();
  const std::shared_ptr<Work> work = std::exchange(work_, nullptr);
  status_->setText(qt(work->error));
  if (!work->error.empty()) return;
  preview_ = work->preview;
  showPicture(work->picture);
  if (preview_->unitIsUnclear)
    status_->setText(
        qt(fmt::format("The file does not say which unit it has. Check the size with {}, and choose another "
                       "unit if it is wrong.",
                       preview_->parameters.text("tissue.unit"))));
  showPreview();
  open_->setEnabled(true);
  open_->setDefault(true);
}

void ShapeDialog::showPicture(const QImage& picture) {
  picture_->setPixmap(QPixmap::fromImage(
      picture.scaled(picture_->size() * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation)));
}

bool ShapeDialog::eventFilter(QObject* watched, QEvent* event) {
  constexpr double degreesAPixel = 0.6;
  const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
  if (watched != picture_ || mouse == nullptr || !preview_) return QDialog::eventFilter(watched, event);
  const QPointF before = std::exchange(pointer_, mouse->position());
  if (event->type() == QEvent::MouseMove) {
    turn_ += (pointer_ - before) * degreesAPixel;
    showPicture(pictureOf(*preview_, previewSide, turn_));
  }
  if (event->type() == QEvent::MouseButtonRelease) showPicture(pictureOf(*preview_, 3 * previewSide, turn_));
  return true;
}

QWidget* ShapeDialog::editorOf(const std::string& key) {
  ParameterSpec spec = preview_->parameters.spec(key);
  spec.label.clear();
  auto* editor = new ValueEditor(spec, preview_->parameters.value(key), ValueEditor::Layout::InLine);
  connect(editor, &ValueEditor::edited, this, [this, key](const Value& value) {
    choices_[key] = {value};
    startPreview();
  });
  return editor;
}

void ShapeDialog::addTags(QFormLayout& form) {
  constexpr std::size_t mostShown = 60;
  for (std::size_t rank = 0; rank < std::min(preview_->tags.size(), mostShown); ++rank) {
    const ShapePreview::Tag& tag = preview_->tags[rank];
    auto* row = new QHBoxLayout;
    QPixmap colour(12, 12);
    colour.fill(colourOfTag(rank));
    auto* swatch = new QLabel;
    swatch->setPixmap(colour);
    row->addWidget(swatch);
    row->addWidget(wrappedLabel((tag.name.empty() ? "" : tag.name + ", ") + tag.size), 1);
    const std::string key = fmt::format("tissue.label.{}", tag.number);
    row->addWidget(preview_->parameters.contains(key)
                       ? editorOf(key)
                       : wrappedLabel(preview_->tags.size() > mostShown ? "" : "marks a surface", "aside"));
    form.addRow(qt(fmt::format("Label {}", tag.number)), row);
  }
  if (preview_->tags.size() > mostShown)
    form.addRow("", wrappedLabel(fmt::format("and {} more", preview_->tags.size() - mostShown), "aside"));
}

void ShapeDialog::showPreview() {
  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  for (const auto& [caption, text] : preview_->facts)
    form->addRow(qt(caption), wrappedLabel(text, "shape-fact"));
  form->addRow(wrappedLabel("How to run it", "heading"));
  for (const char* key : {"tissue.unit", "tissue.method", "tissue.dx", "tissue.thickness",
                          "tissue.fibre_rule", "tissue.frame"}) {
    if (!preview_->parameters.contains(key)) continue;
    auto* row = new QHBoxLayout;
    row->addWidget(editorOf(key));
    row->addStretch(1);
    form->addRow(qt(preview_->parameters.spec(key).label), row);
  }
  if (!preview_->tags.empty()) form->addRow(wrappedLabel("Labels", "heading"));
  addTags(*form);
  const int scrolled = details_->verticalScrollBar()->value();
  if (QWidget* old = details_->takeWidget()) old->deleteLater();
  details_->setWidget(page);
  details_->verticalScrollBar()->setValue(scrolled);
}

}  // namespace rotorlab
