#include "core/support/memo.h"

#include <cstring>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"
#include "core/support/version.h"

namespace rotorlab {

std::vector<double> remembered(const std::string& key, const std::function<std::vector<double>()>& compute) {
  if (cacheFolder().empty()) return compute();
  const std::filesystem::path file = cacheFolder() / "cells" / Checksum().add(key).hex();
  const auto sealOf = [&](std::string_view bytes) {
    return Checksum().add(buildStamp()).add(key).add(bytes).hex();
  };
  const std::size_t sealLength = sealOf({}).size();
  try {
    const std::string kept = readFile(file);
    if (kept.size() >= sealLength && kept.starts_with(sealOf(std::string_view(kept).substr(sealLength)))) {
      std::vector<double> values((kept.size() - sealLength) / sizeof(double));
      if (!values.empty()) std::memcpy(values.data(), &kept[sealLength], values.size() * sizeof(double));
      return values;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is not in the cache yet.
  }
  std::vector<double> values = compute();
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  try {
    writeFile(file, sealOf(bytes).append(bytes));
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it will be computed again.
  }
  return values;
}

std::string buildStamp() {
  std::error_code ignored;
  return programVersion() +
         std::to_string(
             std::filesystem::last_write_time("/proc/self/exe", ignored).time_since_epoch().count());
}

}  // namespace rotorlab
