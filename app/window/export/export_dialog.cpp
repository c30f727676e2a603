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

#include <QLocale>
#include "app/export/movie_writer.h"
#include "app/qt/qt_image.h"
#include "app/qt/qt_text.h"
#include "app/window/transport/speed_box.h"
#include "lib/formats/png.h"

namespace rotorlab {
namespace {
constexpr QSize previewSize(560, 400);
}  // namespace

ExportDialog::ExportDialog(QWidget* parent, const RunSetup& setup, bool isComparing, bool isMovie,
                           MovieRequest usual, ExportPreview& preview)
    : QDialog(parent),
      usual_(std::move(usual)),
      clock_(setup.experiment.description().clock),
      source_(&preview),
      isMovie_(isMovie),
      preview_(new QLabel),
      summary_(new QLabel),
      moment_(new QSlider(Qt::Horizontal)),
      width_(new QSpinBox),
      height_(new QSpinBox),
      background_(new QComboBox) {
  setWindowTitle(isMovie ? "Save Movie" : "Save Picture");
  soon_.setSingleShot(true);
  soon_.setInterval(150);
  connect(&soon_, &QTimer::timeout, this, &ExportDialog::refresh);

  auto* form = new QFormLayout;
  form->setSpacing(8);
  const bool isSolid = showsSolid(setup.experiment.description());
  if (isMovie) addMovieChoices(*form, isSolid);
  addSize(*form);
  background_->setObjectName("background");
  background_->addItems({"Dark", "White"});
  background_->setCurrentIndex(usual_.isLight ? 1 : 0);
  form->addRow("Background", background_);
  connect(background_, &QComboBox::currentIndexChanged, &soon_, qOverload<>(&QTimer::start));
  const bool isLesson = isMovie && !setup.experiment.scenario.steps.empty();
  addContents(*form, isComparing, isLesson);
  connect(&preview, &ExportPreview::drawn, this, &ExportDialog::showPreview);
  connect(&preview, &ExportPreview::failed, preview_, &QLabel::setText);
  connect(&preview, &ExportPreview::estimated, this, [this](double bytes) {
    summarise("about " + QLocale::c().formattedDataSize(static_cast<qint64>(bytes),
                                                        bytes < 1e6 || bytes >= 1e7 ? 0 : 1,
                                                        QLocale::DataSizeSIFormat));
  });

  preview_->setObjectName("preview");
  preview_->setAccessibleName("Preview");
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setText("Drawing the preview…");
  moment_->setRange(0, 100);
  moment_->setValue(isLesson ? 0 : 50);
  moment_->setObjectName("moment");
  moment_->setAccessibleName("Moment of the preview");
  moment_->setToolTip(tooltip("Shows any frame, from the movie's start to its end."));
  connect(moment_, &QSlider::valueChanged, &soon_, qOverload<>(&QTimer::start));
  summary_->setObjectName("export-summary");
  summary_->setMinimumHeight(3 * fontMetrics().height());
  summary_->setAlignment(Qt::AlignTop);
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
  moment_->setVisible(isMovie);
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
    format_->addItem("MP4, for slides and browsers", ".mp4");
    format_->addItem("WebM", ".webm");
    format_->addItem("GIF", ".gif");
  }
  format_->addItem("A folder of PNG frames", "");
  format_->setCurrentIndex(std::max(0, format_->findData(usual_.extension)));
  form.addRow("Format", format_);
  connect(format_, &QComboBox::currentIndexChanged, &soon_, qOverload<>(&QTimer::start));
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

void ExportDialog::addContents(QFormLayout& form, bool isComparing, bool isLesson) {
  auto* grid = new QGridLayout;
  grid->setSpacing(8);
  for (const Contents::Part& part : Contents::parts()) {
    if ((part.isShown == &Contents::copy && !isComparing && !isLesson) ||
        (part.isShown == &Contents::clicks && !isMovie_) || (part.isShown == &Contents::text && !isLesson))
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
  request.isLight = background_->currentIndex() == 1;
  if (!isMovie_) return request;
  request.framesPerSecond = rate_->currentData().toInt();
  request.from = from_->value();
  request.until = until_->value();
  request.speed = std::min(speed_->value() / clock_.unitsPerSecond, View::fastest);
  request.extension = format_->currentData().toString();
  return request;
}

void ExportDialog::showPreview(const Picture& picture) {
  QPixmap shown = QPixmap::fromImage(imageOf(picture));
  shown.setDevicePixelRatio(devicePixelRatioF());
  preview_->setPixmap(shown);
}

void ExportDialog::summarise(const QString& size) {
  const MovieRequest movie = request();
  QString text = qt(fmt::format("{:.1f} s of movie, ", source_->secondsOf(movie))) + size + ". ";
  if (source_->isOfLesson(movie)) {
    text += "It plays the whole lesson, and pauses for each text.";
  } else {
    const double speed = (movie.until - movie.from) / source_->secondsOf(movie) / clock_.unitsPerSecond;
    text += wordsForSpeed(speed, clock_) + ". The run is played again with all that you did.";
  }
  summary_->setText(text + (hasFfmpeg() ? "" : " Install ffmpeg for MP4, WebM and GIF."));
}

void ExportDialog::refresh() {
  MovieRequest movie = request();
  const QSize small = QSize(movie.size.width, movie.size.height)
                          .scaled(previewSize * devicePixelRatioF(), Qt::KeepAspectRatio)
                          .expandedTo({64, 64});
  if (!isMovie_) {
    summary_->setText("The file carries the scenario: open it in Rotorlab to get this moment back.");
    movie.size = {small.width(), small.height()};
    try {
      showPreview(source_->drawNow(movie));
    } catch (const RunError& error) {
      preview_->setText(qt(error.what()));
    }
    return;
  }
  const bool isOfLesson = source_->isOfLesson(movie);
  for (QDoubleSpinBox* box : {from_, until_, speed_}) {
    box->setHidden(isOfLesson);
    findChild<QFormLayout*>()->labelForField(box)->setHidden(isOfLesson);
  }
  save_->setEnabled(isOfLesson || movie.until > movie.from);
  if (!save_->isEnabled()) {
    summary_->setText("The end must come after the start.");
    return;
  }
  summarise("of a size that is being estimated");
  source_->start(movie, moment_->value() / 100.0, {small.width(), small.height()});
}

}  // namespace rotorlab
