#include "lib/experiment/sample_log.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/support/errors.h"
#include "core/support/files.h"

namespace rotorlab {

/// Rows in a file. Most columns of a series are not in use, and those are left out.
class SampleLog::Block {
 public:
  explicit Block(const Series& rows)
      : columnCount_(rows.columnCount()), firstTime_(rows.at(0, 0)), lastTime_(rows.last(0)) {
    for (std::size_t column = 0; column < columnCount_; ++column) {
      if (rows.uses(column)) columns_.push_back(column);
    }
    std::vector<double> values(rows.rowCount() * columns_.size());
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = rows.at(at / columns_.size(), columns_[at % columns_.size()]);
    writeFile(file(), {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  }

  double firstTime() const { return firstTime_; }
  double lastTime() const { return lastTime_; }

  Series read() const {
    std::string bytes;
    try {
      bytes = readFile(file());
    } catch (const InputError& error) {
      throw RunError(std::string("The early rows of the series have been lost. ") + error.what());
    }
    Series rows(columnCount_);
    std::vector<double> row(columnCount_, NAN);
    for (std::size_t at = 0; at + columns_.size() * sizeof(double) <= bytes.size(); rows.addRow(row)) {
      for (const std::size_t column : columns_) {
        std::memcpy(&row[column], &bytes[at], sizeof(double));
        at += sizeof(double);
      }
    }
    return rows;
  }

 private:
  std::filesystem::path file() const { return folder_.path() / "rows"; }

  ScratchFolder folder_;
  std::size_t columnCount_;
  std::vector<std::size_t> columns_;
  double firstTime_;
  double lastTime_;
};

SampleLog::SampleLog(const Series& first, std::size_t bytesInMemory)
    : rowsInABlock_(std::max<std::size_t>(1, bytesInMemory / 2 / sizeof(double) / first.columnCount())),
      recent_(first.columnCount()) {
  append(first);
}

double SampleLog::lastTime() const {
  return recent_.rowCount() == 0 ? -1 : recent_.last(0);
}

Series SampleLog::between(double after, double until) const {
  Series rows(recent_.columnCount());
  for (const auto& block : blocks_) {
    if (block->lastTime() > after && block->firstTime() <= until)
      rows.append(block->read().between(after, until));
  }
  rows.append(recent_.between(after, until));
  return rows;
}

void SampleLog::append(const Series& later) {
  recent_.append(later);
  while (recent_.rowCount() > 2 * rowsInABlock_) {
    blocks_.push_back(std::make_shared<Block>(recent_.between(-1, recent_.at(rowsInABlock_ - 1, 0))));
    recent_.keepLast(recent_.rowCount() - rowsInABlock_);
  }
}

void SampleLog::dropAfter(double time) {
  recent_.dropAfter(time);
  for (; recent_.rowCount() == 0 && !blocks_.empty(); blocks_.pop_back()) {
    if (blocks_.back()->firstTime() <= time) recent_ = blocks_.back()->read().between(-1, time);
  }
}

}  // namespace rotorlab
