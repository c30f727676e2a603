#include "app/window/menus/study_dialog.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/charts/chart_files.h"
#include "app/charts/plot_record.h"
#include "app/qt/qt_text.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/results/run_files.h"

namespace rotorlab {

StudyDialog::StudyDialog(QWidget& window, RunController& controller, FileMenu& files, const Study& study)
    : QDialog(&window),
      files_(&files),
      summary_(new QLabel("Measuring, in a short fibre of these cells…")),
      progress_(new QProgressBar) {
  setWindowTitle(qt(study.label));
  setAttribute(Qt::WA_DeleteOnClose);
  summary_->setObjectName("study-summary");
  summary_->setTextFormat(Qt::PlainText);
  summary_->setWordWrap(true);
  progress_->setAccessibleName("Progress");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  save_ = buttons->addButton("Save…", QDialogButtonBox::ActionRole);
  save_->setEnabled(false);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* column = new QVBoxLayout(this);
  for (QWidget* row : std::initializer_list<QWidget*>{progress_, summary_, buttons}) column->addWidget(row);
  setMinimumWidth(420);

  const Experiment& experiment = controller.current()->experiment;
  Parameters parameters = experiment.parameters;
  for (const auto& [key, setting] : controller.parameters()) {
    if (parameters.spec(key).live) parameters.set(key, setting);
  }
  scenario_ = {.simulation = experiment.scenario.simulation,
               .parameters = parameters.settings(),
               .files = experiment.scenario.files};
  worker_ = std::thread([this, study, parameters, keptAlive = experiment.problem] {
    const auto later = [this](const auto& work) {
      QMetaObject::invokeMethod(this, work, Qt::QueuedConnection);
    };
    try {
      const Study::Outcome outcome = study.run(parameters, [&](double share) {
        later([this, share] { progress_->setValue(static_cast<int>(100 * share)); });
        return isWanted_.load();
      });
      later([this, outcome] { display(outcome); });
    } catch (const std::exception& error) {
      later([this, text = qt(error.what())] {
        progress_->hide();
        summary_->setText(text);
      });
    }
  });
}

StudyDialog::~StudyDialog() {
  isWanted_ = false;
  worker_.join();
}

void StudyDialog::display(const Study::Outcome& outcome) {
  auto* board = new ChartBoard;
  board->begin(recordOf(outcome.plots).description);
  board->take({RunUpdate{.plots = outcome.plots}}, false);
  board->refresh();
  board->setMinimumSize(720, 300);
  qobject_cast<QVBoxLayout*>(layout())->insertWidget(0, board, 1);
  progress_->hide();
  summary_->setText(qt(std::string(trim(outcome.summary + "\n" + join(outcome.warnings, "\n")))));
  save_->setEnabled(true);
  connect(save_, &QPushButton::clicked, this, [this, outcome] { save(outcome); });
}

void StudyDialog::save(const Study::Outcome& outcome) {
  const std::string path =
      files_
          ->askWhereToSave("Save", {"Numbers (*.csv)", "SVG drawings (*.svg)", "PDF files (*.pdf)"},
                           qt("-" + outcome.table.name + ".csv"))
          .toStdString();
  if (path.empty()) return;
  try {
    if (extensionOf(path) == ".csv") {
      writeFile(path, formatCsv(outcome.table.columns, outcome.table.rows));
      writeNotesBeside(path, {.device = "host", .scenario = scenario_, .warnings = outcome.warnings});
    } else {
      saveCharts(recordOf(outcome.plots), {}, path);
    }
    summary_->setText(qt("Saved " + path));
  } catch (const std::runtime_error& error) {
    summary_->setText(qt(error.what()));
  }
}

}  // namespace rotorlab
