#pragma once

#include <QDialog>
#include <QTimer>
#include <functional>

#include "app/playback/report.h"
#include "app/window/export/movie_export.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QSlider;
class QSpinBox;

namespace rotorlab {

/// Asks for everything about a picture or a movie but its path, beside a preview.
class ExportDialog : public QDialog {
  Q_OBJECT
 public:
  /// Draws the present frame of the window with the camera of a movie at a time.
  using Draw = std::function<Picture(const MovieRequest& request, double time)>;

  /// `usual` has the choices to begin with.
  ExportDialog(QWidget* parent, const RunSetup& setup, bool isComparing, bool isMovie, MovieRequest usual,
               Draw draw);

  MovieRequest request() const;
  /// Such as "mp4"; empty for a folder of frames.
  QString suffix() const;
  bool wantsClipboard() const { return wantsClipboard_; }

 private:
  void addSize(QFormLayout& form);
  void addMovieChoices(QFormLayout& form, bool isSolid);
  void addContents(QFormLayout& form, bool isComparing);
  QDoubleSpinBox* addNumber(QFormLayout& form, const QString& label, double value, double minimum,
                            const std::string& unit);
  void refresh();

  MovieRequest usual_;
  Clock clock_;
  Draw draw_;
  bool isMovie_;
  bool wantsClipboard_ = false;
  QLabel* preview_;
  QLabel* summary_;
  QSlider* moment_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* format_ = nullptr;
  QComboBox* rate_ = nullptr;
  QDoubleSpinBox* from_ = nullptr;
  QDoubleSpinBox* until_ = nullptr;
  QDoubleSpinBox* speed_ = nullptr;
  QDoubleSpinBox* orbit_ = nullptr;
  QPushButton* save_ = nullptr;
  QTimer soon_;
};

}  // namespace rotorlab
