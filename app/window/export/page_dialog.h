#pragma once

#include "app/window/export/export_job.h"
#include "lib/page/page_plan.h"

#include <QDialog>
#include <QThreadPool>
#include <map>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace rotorlab {

/// Chooses what goes into a web page, and says beforehand what will be live and how large it will be.
class PageDialog : public QDialog {
  Q_OBJECT
 public:
  /// Gives the name of a built-in scenario, or the paths of files; none if the user cancels.
  using Chooser = std::function<std::vector<std::string>(QWidget& parent)>;

  PageDialog(QWidget* parent, const Scenario& first, const Chooser& fromGallery, const Chooser& fromFiles);
  PageDialog(const PageDialog&) = delete;
  PageDialog& operator=(const PageDialog&) = delete;
  ~PageDialog() override;

  /// The command that makes the page. Throws InputError or RunError.
  QStringList handOverTo(ExportJob& job) const;
  bool hasSeveralParts() const;

 private:
  struct Entry {
    std::string title;
    std::optional<Experiment> experiment;  ///< Empty while it is being prepared, and if that has failed.
    std::string error;
  };

  void add(const std::string& title, const std::function<Scenario()>& load);
  void addNamed(const std::vector<std::string>& names);
  QLayout* makeListButtons(const Chooser& fromGallery, const Chooser& fromFiles);
  Entry* entryAt(int row);
  PageChoices choices() const;
  void showPlan();
  void showControls();
  void takeControls();

  std::map<int, Entry> entries_;  ///< By the number that their item of the list holds.
  QListWidget* parts_;
  QListWidget* controls_;
  QLineEdit* search_;
  QLineEdit* title_;
  QCheckBox* runsLive_;
  QCheckBox* hasStandIns_;
  QLabel* size_;
  QPushButton* export_ = nullptr;
  QThreadPool preparer_;  ///< A heart takes seconds to prepare.
};

}  // namespace rotorlab
