#include "app/ui/movie_dialog.h"

#include <fmt/core.h>

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "app/io/movie_writer.h"
#include "app/ui/qt_text.h"

namespace rotorlab {
namespace {

QDoubleSpinBox* makeNumber(double value, double minimum, int decimals, const std::string& unit) {
  auto* box = new QDoubleSpinBox;
  box->setDecimals(decimals);
  box->setRange(minimum, 1e9);
  box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  box->setValue(value);
  box->setSuffix(qt(" " + unit));
  return box;
}

}  // namespace

MovieDialog::MovieDialog(QWidget* parent, const Clock& clock, double now, double speed)
    : QDialog(parent),
      clock_(clock),
      format_(new QComboBox),
      size_(new QComboBox),
      rate_(new QComboBox),
      summary_(new QLabel) {
  constexpr double usualSeconds = 10;
  setWindowTitle("Save Movie");
  const double perSecond = std::min(speed, 1.0) * clock.unitsPerSecond;
  const double from = std::max(0.0, now - usualSeconds * perSecond);
  from_ = makeNumber(from, 0, 0, clock.unit);
  until_ = makeNumber(from + usualSeconds * perSecond, 0, 0, clock.unit);
  speed_ = makeNumber(perSecond, 1, 0, clock.unit + " a second");
  if (hasFfmpeg()) format_->addItem("MP4 (H.264)", false);
  format_->addItem("A folder of PNG frames", true);
  for (const QSize size : {QSize(1280, 720), QSize(1920, 1080), QSize(3840, 2160), QSize(1200, 1080)}) {
    size_->addItem(QString("%1 × %2").arg(size.width()).arg(size.height()), size);
  }
  for (const int rate : {25, 30, 60}) rate_->addItem(QString("%1 a second").arg(rate), rate);
  rate_->setCurrentIndex(1);

  auto* form = new QFormLayout(this);
  const auto addNote = [form](const QString& text) {
    auto* note = new QLabel(text);
    note->setWordWrap(true);
    form->addRow(note);
  };
  addNote(
      "The run is played again with everything that you did, so the movie is smooth however slow the "
      "computer is.");
  if (!hasFfmpeg()) {
    addNote(
        "<b>ffmpeg is not installed</b>, so only PNG frames can be saved. On Debian and Ubuntu: sudo apt "
        "install ffmpeg");
  }
  form->addRow("From", from_);
  form->addRow("To", until_);
  form->addRow("Speed", speed_);
  form->addRow("Size", size_);
  form->addRow("Frames", rate_);
  form->addRow("Format", format_);
  summary_->setObjectName("aside");
  form->addRow(summary_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  save_ = buttons->addButton("Save…", QDialogButtonBox::AcceptRole);
  save_->setDefault(true);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  for (const QDoubleSpinBox* box : {from_, until_, speed_})
    connect(box, &QDoubleSpinBox::valueChanged, this, &MovieDialog::summarise);
  connect(rate_, &QComboBox::currentIndexChanged, this, &MovieDialog::summarise);
  setMinimumWidth(380);
  summarise();
}

MovieRequest MovieDialog::request() const {
  const QSize size = size_->currentData().toSize();
  return {.size = {size.width(), size.height()},
          .framesPerSecond = rate_->currentData().toInt(),
          .from = from_->value(),
          .until = until_->value(),
          .speed = std::min(speed_->value() / clock_.unitsPerSecond, View::flatOut),
          .pngFrames = format_->currentData().toBool()};
}

void MovieDialog::summarise() {
  const MovieRequest movie = request();
  const double stride = clock_.timeAt(ticksPerFrame(clock_, movie.speed, movie.framesPerSecond));
  save_->setEnabled(movie.until > movie.from);
  summary_->setText(
      movie.until > movie.from
          ? qt(fmt::format("A movie of {:.1f} s, with {} {} from frame to frame.",
                           (movie.until - movie.from) / stride / movie.framesPerSecond, stride, clock_.unit))
          : "The end must come after the start.");
}

}  // namespace rotorlab
