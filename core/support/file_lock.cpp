#include "core/support/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/support/errors.h"

namespace rotorlab {

FileLock::FileLock(std::filesystem::path file) : file_(std::move(file)) {
  while (true) {
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) {
      throw InputError(file_.parent_path().string(),
                       "cannot be written: " + std::generic_category().message(errno) + ".");
    }
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      state_ = errno == EWOULDBLOCK ? State::Taken : State::Unsupported;
      return;
    }
    // The last holder may have removed the file after we opened it. A lock on that file would guard nothing.
    struct stat opened{};
    struct stat named{};
    if (fstat(descriptor_, &opened) == 0 && stat(file_.c_str(), &named) == 0 &&
        opened.st_ino == named.st_ino) {
      state_ = State::Held;
      return;
    }
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (state_ != State::Taken) unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace rotorlab
