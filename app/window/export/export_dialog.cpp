#include "app/window/export/export_dialog.h"

#include <fmt/format.h>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

#include "app/export/movie_writer.h"
#include "app/qt/qt_image.h"
#include "app/qt/qt_text.h"
#include "lib/formats/png.h"

namespace rotorlab {
namespace {
constexpr QSize previewSize(560, 400);
}  // namespace

ExportDialog::ExportDialog(QWidget* parent, const RunSetup& setup, bool isComparing, bool isMovie,
                           MovieRequest usual, Draw draw)
    : QDialog(parent),
      usual_(std::move(usual)),
      clock_(setup.experiment.description().clock),
      draw_(std::move(draw)),
      isMovie_(isMovie),
      preview_(new QLabel),
      summary_(new QLabel),
      moment_(new QSlider(Qt::Horizontal)),
      width_(new QSpinBox),
      height_(new QSpinBox) {
  setWindowTitle(isMovie ? "Save Movie" : "Save Picture");
  soon_.setSingleShot(true);
  soon_.setInterval(60);
  connect(&soon_, &QTimer::timeout, this, &ExportDialog::refresh);

  auto* form = new QFormLayout;
  form->setSpacing(8);
  const bool isSolid = showsSolid(setup.experiment.description());
  if (isMovie) addMovieChoices(*form, isSolid);
  addSize(*form);
  addContents(*form, isComparing);

  preview_->setObjectName("preview");
  preview_->setAccessibleName("Preview");
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);
  moment_->setRange(0, 100);
  moment_->setAccessibleName("Camera's place in the movie");
  moment_->setToolTip(tooltip("Shows where the camera will be, from the movie's start to its end."));
  connect(moment_, &QSlider::valueChanged, &soon_, qOverload<>(&QTimer::start));
  summary_->setObjectName("aside");
  summary_->setWordWrap(true);
  auto* left = new QVBoxLayout;
  left->addWidget(preview_);
  left->addWidget(moment_);
  left->addWidget(summary_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  if (!isMovie) {
    QPushButton* copy = buttons->addButton("Copy", QDialogButtonBox::AcceptRole);
    copy->setToolTip("To the clipboard");
    connect(copy, &QPushButton::pressed, this, [this] { wantsClipboard_ = true; });
  }
  save_ = buttons->addButton("Save…", QDialogButtonBox::AcceptRole);
  save_->setDefault(true);
  connect(save_, &QPushButton::pressed, this, [this] { wantsClipboard_ = false; });
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* grid = new QGridLayout(this);
  grid->setSpacing(14);
  grid->addLayout(left, 0, 0, 2, 1);
  grid->addLayout(form, 0, 1);
  grid->addWidget(buttons, 1, 1, Qt::AlignBottom);
  moment_->setVisible(isMovie && (isSolid || setup.keyframes.size() > 1));
  refresh();
}

QDoubleSpinBox* ExportDialog::addNumber(QFormLayout& form, const QString& label, double value, double minimum,
                                        const std::string& unit) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(label.toLower());
  box->setDecimals(minimum > 0 ? 1 : 0);
  box->setRange(minimum, 1e9);
  box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  box->setValue(value);
  box->setSuffix(qt(" " + unit));
  form.addRow(label, box);
  connect(box, &QDoubleSpinBox::valueChanged, &soon_, qOverload<>(&QTimer::start));
  return box;
}

void ExportDialog::addMovieChoices(QFormLayout& form, bool isSolid) {
  from_ = addNumber(form, "From", usual_.from, 0, clock_.unit);
  until_ = addNumber(form, "To", usual_.until, 0, clock_.unit);
  speed_ = addNumber(form, "Speed", usual_.speed * clock_.unitsPerSecond, 0.1, clock_.unit + " a second");
  if (isSolid) {
    orbit_ = addNumber(form, "Orbit", usual_.orbit, -3600, "degrees");
    orbit_->setToolTip(tooltip("How far the camera circles during the movie.",
                               "For a path of your own, use View > Add Camera Keyframe."));
  }
  format_ = new QComboBox;
  format_->setObjectName("format");
  if (hasFfmpeg()) {
    format_->addItem("MP4, for slides and browsers", "mp4");
    format_->addItem("WebM", "webm");
    format_->addItem("GIF", "gif");
  }
  format_->addItem("A folder of PNG frames", "");
  form.addRow("Format", format_);
  rate_ = new QComboBox;
  for (const int rate : {10, 25, 30, 50, 60}) rate_->addItem(QString("%1 a second").arg(rate), rate);
  rate_->setCurrentIndex(rate_->findData(usual_.framesPerSecond));
  form.addRow("Frames", rate_);
  connect(rate_, &QComboBox::currentIndexChanged, &soon_, qOverload<>(&QTimer::start));
}

void ExportDialog::addSize(QFormLayout& form) {
  auto* presets = new QComboBox;
  presets->setPlaceholderText("Your own");
  for (const auto& [name, size] : {std::pair{"Small", QSize(640, 360)},
                                   {"HD", QSize(1280, 720)},
                                   {"Full HD", QSize(1920, 1080)},
                                   {"4K", QSize(3840, 2160)},
                                   {"Nearly square", QSize(1200, 1080)}})
    presets->addItem(name, size);
  form.addRow("Size", presets);
  const auto follow = [this, presets] {
    presets->setCurrentIndex(presets->findData(QSize(width_->value(), height_->value())));
    soon_.start();
  };
  for (const auto& [label, box, value] :
       {std::tuple{"Width", width_, usual_.size.width}, {"Height", height_, usual_.size.height}}) {
    box->setObjectName(QString(label).toLower());
    box->setRange(64, 8192);
    box->setSuffix(" pixels");
    box->setValue(value);
    form.addRow(label, box);
    connect(box, &QSpinBox::valueChanged, this, follow);
  }
  connect(presets, &QComboBox::activated, this, [this, presets] {
    const QSize size = presets->currentData().toSize();
    width_->setValue(size.width());
    height_->setValue(size.height());
  });
  follow();
}

void ExportDialog::addContents(QFormLayout& form, bool isComparing) {
  auto* grid = new QGridLayout;
  grid->setSpacing(8);
  for (const Contents::Part& part : Contents::parts()) {
    if ((part.isShown == &Contents::copy && !isComparing) || (part.isShown == &Contents::clicks && !isMovie_))
      continue;
    auto* box = new QCheckBox(part.label);
    box->setObjectName(QString("with-") + part.name);
    box->setChecked(usual_.contents.*part.isShown);
    grid->addWidget(box, grid->count() / 2, grid->count() % 2);
    connect(box, &QCheckBox::toggled, this, [this, part](bool on) {
      usual_.contents.*part.isShown = on;
      soon_.start();
    });
  }
  form.addRow("Include", grid);
}

MovieRequest ExportDialog::request() const {
  MovieRequest request = usual_;
  request.size = {width_->value(), height_->value()};
  request.orbit = orbit_ != nullptr ? orbit_->value() : 0;
  if (!isMovie_) return request;
  request.framesPerSecond = rate_->currentData().toInt();
  request.from = from_->value();
  request.until = until_->value();
  request.speed = std::min(speed_->value() / clock_.unitsPerSecond, View::fastest);
  request.pngFrames = suffix().isEmpty();
  return request;
}

QString ExportDialog::suffix() const {
  return isMovie_ ? format_->currentData().toString() : "png";
}

void ExportDialog::refresh() {
  MovieRequest movie = request();
  const QSize small = QSize(movie.size.width, movie.size.height)
                          .scaled(previewSize * devicePixelRatioF(), Qt::KeepAspectRatio)
                          .expandedTo({64, 64});
  movie.size = {small.width(), small.height()};
  try {
    QPixmap picture = QPixmap::fromImage(
        imageOf(draw_(movie, std::lerp(movie.from, movie.until, moment_->value() / 100.0))));
    picture.setDevicePixelRatio(devicePixelRatioF());
    preview_->setPixmap(picture);
  } catch (const RunError& error) {
    preview_->setText(qt(error.what()));
  }

  if (!isMovie_) {
    summary_->setText("The file carries the scenario: open it in Rotorlab to get this moment back.");
    return;
  }
  const MoviePace pace(clock_, movie.speed, movie.framesPerSecond);
  const double perSecond = clock_.timeAt(pace.stride) * movie.framesPerSecond / pace.holds;
  save_->setEnabled(movie.until > movie.from);
  summary_->setText(movie.until <= movie.from
                        ? "The end must come after the start."
                        : qt(fmt::format("{:.1f} s of movie, at {:.4g} {} a second. The run is played again "
                                         "with all that you did, so the movie is smooth on any computer.{}",
                                         (movie.until - movie.from) / perSecond, perSecond, clock_.unit,
                                         hasFfmpeg() ? "" : " Install ffmpeg for MP4, WebM and GIF.")));
}

}  // namespace rotorlab
