#include "app/window/export/page_dialog.h"

#include "app/export/movie_writer.h"
#include "app/qt/qt_text.h"
#include "core/simulation/linked_files.h"
#include "lib/catalog/scenarios.h"
#include "lib/page/live_support.h"

#include <fmt/core.h>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace rotorlab {

namespace {

/// Empty for a tool that every page has.
std::string labelOfPageControl(const std::string& key, const Experiment& experiment) {
  const Description& description = experiment.description();
  if (std::ranges::count(toolsOfEveryPage, key) > 0) return {};
  if (const ParameterSpec* spec = experiment.parameters.find(key))
    return fmt::format("Slider: {}; {}", spec->label, spec->group);
  for (const ToolSpec& tool : description.tools) {
    if (tool.action == key) return "Tool: " + tool.label;
  }
  for (const CommandSpec& command : description.commands) {
    if (command.name == key) return "Button: " + command.label;
  }
  for (const AidOutput& aid : description.all<AidOutput>()) {
    if (aid.key == key) return "Tick box: " + aid.label;
  }
  return key;
}

}  // namespace

PageDialog::PageDialog(QWidget* parent, const Scenario& first, const Chooser& fromGallery,
                       const Chooser& fromFiles)
    : QDialog(parent),
      parts_(new QListWidget),
      controls_(new QListWidget),
      search_(new QLineEdit),
      title_(new QLineEdit("Lessons")),
      runsLive_(new QCheckBox("Run sheets and cables &live")),
      hasStandIns_(new QCheckBox("Add &clips for browsers that cannot run them")),
      size_(new QLabel) {
  setWindowTitle("Export Web Page");
  resize(940, 560);
  preparer_.setMaxThreadCount(1);
  parts_->setObjectName("page-parts");
  parts_->setWordWrap(true);
  parts_->setSpacing(3);
  parts_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  parts_->setDragDropMode(QAbstractItemView::InternalMove);
  controls_->setObjectName("page-controls");
  controls_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  search_->setPlaceholderText("Search the controls");
  size_->setObjectName("page-size");
  hasStandIns_->setObjectName("page-clips");
  runsLive_->setChecked(true);
  hasStandIns_->setChecked(hasFfmpeg());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  export_ = buttons->addButton("&Export…", QDialogButtonBox::AcceptRole);
  export_->setDefault(true);

  auto* options = new QFormLayout;
  options->addRow("&Title of the contents", title_);
  options->addRow(runsLive_);
  options->addRow(hasStandIns_);
  auto* grid = new QGridLayout(this);
  grid->addWidget(new QLabel("In the page (drag to change the order)"), 0, 0);
  grid->addWidget(parts_, 1, 0, 2, 1);
  grid->addLayout(makeListButtons(fromGallery, fromFiles), 3, 0);
  grid->addLayout(options, 4, 0);
  grid->addWidget(new QLabel("Controls of the part that is chosen on the left"), 0, 1);
  grid->addWidget(search_, 1, 1);
  grid->addWidget(controls_, 2, 1, 3, 1);
  grid->addWidget(size_, 5, 0);
  grid->addWidget(buttons, 5, 1);
  grid->setRowStretch(2, 1);
  grid->setColumnStretch(0, 4);
  grid->setColumnStretch(1, 3);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(parts_, &QListWidget::currentRowChanged, this, &PageDialog::showControls);
  connect(search_, &QLineEdit::textChanged, this, &PageDialog::showControls);
  connect(controls_, &QListWidget::itemChanged, this, &PageDialog::takeControls);
  connect(runsLive_, &QCheckBox::toggled, this, &PageDialog::showControls);
  for (QCheckBox* box : {runsLive_, hasStandIns_})
    connect(box, &QCheckBox::toggled, this, &PageDialog::showPlan);
  add(first.title, [first] { return first; });
}

PageDialog::~PageDialog() {
  preparer_.clear();
  preparer_.waitForDone();
  parts_->disconnect(this);
}

QLayout* PageDialog::makeListButtons(const Chooser& fromGallery, const Chooser& fromFiles) {
  auto* row = new QHBoxLayout;
  const auto addButton = [&](const char* label, const std::function<void()>& work) {
    auto* button = new QPushButton(label);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, work);
    row->addWidget(button);
  };
  addButton("Add from &Gallery…", [this, fromGallery] { addNamed(fromGallery(*this)); });
  addButton("Add &Files…", [this, fromFiles] { addNamed(fromFiles(*this)); });
  addButton("Add the &Whole Course", [this] { addNamed(cardiacCourse()); });
  addButton("&Remove", [this] {
    delete parts_->currentItem();
    showControls();
    showPlan();
  });
  return row;
}

void PageDialog::addNamed(const std::vector<std::string>& names) {
  for (const std::string& name : names) add(name, [name] { return loadScenario(name); });
}

void PageDialog::add(const std::string& title, const std::function<Scenario()>& load) {
  const auto number = static_cast<int>(entries_.size());
  entries_[number].title = title;
  auto* item = new QListWidgetItem(parts_);
  item->setData(Qt::UserRole, number);
  parts_->setCurrentItem(item);
  preparer_.start([this, number, title, load] {
    Entry entry{title};
    try {
      entry.title = planPart(entry.experiment.emplace(prepareForPage(load())), {}).title();
    } catch (const std::exception& error) {
      entry = {title, std::nullopt, error.what()};
    }
    QMetaObject::invokeMethod(this, [this, number, entry] {
      entries_[number] = entry;
      showPlan();
      if (entryAt(parts_->currentRow()) == &entries_[number]) showControls();
    });
  });
  showPlan();
}

/// Null if there is no such row.
PageDialog::Entry* PageDialog::entryAt(int row) {
  const QListWidgetItem* item = parts_->item(row);
  return item == nullptr ? nullptr : &entries_.at(item->data(Qt::UserRole).toInt());
}

PageChoices PageDialog::choices() const {
  return {runsLive_->isChecked(), hasStandIns_->isChecked()};
}

bool PageDialog::hasSeveralParts() const {
  return parts_->count() > 1;
}

void PageDialog::showPlan() {
  std::vector<PartPlan> plans;
  bool hasError = false;
  for (int row = 0; row < parts_->count(); ++row) {
    const Entry& entry = *entryAt(row);
    std::string text = entry.error.empty() ? "Preparing…" : "It cannot be exported: " + entry.error;
    hasError = hasError || !entry.error.empty();
    if (entry.experiment) {
      const PartPlan& plan = plans.emplace_back(planPart(*entry.experiment, choices()));
      text = fmt::format("It {}.", describePart(plan));
      for (const std::string& notice : plan.notices) text += " " + notice;
    }
    parts_->item(row)->setText(qt(entry.title).simplified() + qt("\n" + text));
  }
  const bool isReady = !plans.empty() && std::ssize(plans) == parts_->count();
  export_->setEnabled(isReady);
  title_->setEnabled(hasSeveralParts());
  hasStandIns_->setEnabled(runsLive_->isChecked() && hasFfmpeg());
  size_->setText(hasError ? "Remove what cannot be exported." : "");
  if (isReady)
    size_->setText(qt(fmt::format("One file of up to about {}.", megabytesText(estimatedBytes(plans)))));
}

void PageDialog::showControls() {
  const QSignalBlocker quiet(controls_);
  controls_->clear();
  const Entry* entry = entryAt(parts_->currentRow());
  if (entry == nullptr || !entry->experiment) return;
  const PartPlan plan = planPart(*entry->experiment, choices());
  controls_->setEnabled(plan.isLive());
  search_->setEnabled(plan.isLive());
  if (!plan.isLive()) {
    controls_->addItem("Clips have no controls but play and scrub.");
    return;
  }
  std::vector<std::string> keys = possibleControlsOf(plan.experiment);
  const auto isChosen = [&](const std::string& key) { return std::ranges::count(plan.controls, key) > 0; };
  std::ranges::stable_partition(keys, isChosen);
  for (const std::string& key : keys) {
    const QString label = qt(labelOfPageControl(key, plan.experiment));
    auto* item = new QListWidgetItem(label, controls_);
    item->setData(Qt::UserRole, qt(key));
    item->setToolTip(tooltip(label.toStdString() + ": " + key));
    item->setCheckState(isChosen(key) ? Qt::Checked : Qt::Unchecked);
    item->setHidden(label.isEmpty() ||
                    !(label + qt(" " + key)).contains(search_->text(), Qt::CaseInsensitive));
  }
}

void PageDialog::takeControls() {
  Entry* entry = entryAt(parts_->currentRow());
  if (entry == nullptr || !entry->experiment) return;
  std::vector<std::string>& keys = entry->experiment->scenario.controls;
  keys.clear();
  for (int row = 0; row < controls_->count(); ++row) {
    const QListWidgetItem& item = *controls_->item(row);
    if (item.checkState() == Qt::Checked) keys.push_back(item.data(Qt::UserRole).toString().toStdString());
  }
  showPlan();
}

QStringList PageDialog::handOverTo(ExportJob& job) const {
  QStringList arguments = {"page"};
  for (int row = 0; row < parts_->count(); ++row) {
    const Entry& entry = entries_.at(parts_->item(row)->data(Qt::UserRole).toInt());
    if (entry.experiment) arguments << job.handOver(selfContained(entry.experiment->resolved()));
  }
  if (hasSeveralParts()) arguments << "--title" << title_->text();
  if (!runsLive_->isChecked()) {
    arguments << "--no-live";
  } else if (!hasStandIns_->isChecked()) {
    arguments << "--no-clips";
  }
  return arguments;
}

}  // namespace rotorlab
