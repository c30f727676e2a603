#pragma once

#include <QDialog>
#include <QTimer>
#include <functional>

#include "app/playback/report.h"
#include "app/window/export/export_preview.h"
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
  /// `usual` has the choices to begin with.
  ExportDialog(QWidget* parent, const RunSetup& setup, bool isComparing, bool isMovie, MovieRequest usual,
               ExportPreview& preview);

  MovieRequest request() const;
  bool wantsClipboard() const { return wantsClipboard_; }

 private:
  void addSize(QFormLayout& form);
  void addMovieChoices(QFormLayout& form, bool isSolid);
  void addContents(QFormLayout& form, bool isComparing, bool isLesson);
  QDoubleSpinBox* addNumber(QFormLayout& form, const QString& label, double value, double minimum,
                            const std::string& unit);
  void refresh();
  void showPreview(const Picture& picture);
  void summarise(const QString& size);

  MovieRequest usual_;
  Clock clock_;
  ExportPreview* source_;
  bool isMovie_;
  bool wantsClipboard_ = false;
  QLabel* preview_;
  QLabel* summary_;
  QSlider* moment_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* background_;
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
