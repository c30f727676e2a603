#include "app/export/background_writer.h"

#include <QSemaphore>
#include <QThread>
#include <future>
#include <utility>

namespace rotorlab {
namespace {

class BackgroundWriter final : public MovieWriter {
 public:
  BackgroundWriter() : thread_(QThread::create([this] { work(); })) { thread_->start(); }
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;

  ~BackgroundWriter() override {
    if (last_.valid()) last_.wait();
    task_ = {};
    given_.release();
    thread_->wait();
  }

  void begin(const std::function<std::unique_ptr<MovieWriter>()>& make) {
    give([&] { writer_ = make(); });
    last_.get();
  }
  void add(const Picture& picture) override {
    give([this, picture] { writer_->add(picture); });
  }
  void addSubtitle(const Subtitle& subtitle) override {
    give([this, subtitle] { writer_->addSubtitle(subtitle); });
  }
  void finish() override {
    give([this] { writer_->finish(); });
    last_.get();
  }

 private:
  template <typename Job>
  void give(Job job) {
    if (last_.valid()) last_.get();
    task_ = std::packaged_task<void()>(std::move(job));
    last_ = task_.get_future();
    given_.release();
  }

  /// A QProcess can be used only by the thread that made it, so the writer is made and destroyed on this
  /// thread.
  void work() {
    for (given_.acquire(); task_.valid(); given_.acquire()) std::exchange(task_, {})();
    writer_.reset();
  }

  std::unique_ptr<MovieWriter> writer_;
  std::packaged_task<void()> task_;
  std::future<void> last_;
  QSemaphore given_;
  std::unique_ptr<QThread> thread_;
};

}  // namespace

std::unique_ptr<MovieWriter> inTheBackground(const std::function<std::unique_ptr<MovieWriter>()>& make) {
  auto writer = std::make_unique<BackgroundWriter>();
  writer->begin(make);
  return writer;
}

}  // namespace rotorlab
