#include "gpu/runtime/program_cache.h"

#include <fmt/core.h>

#include <optional>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

// A file is the checksum of the binary and then the binary: drivers may crash on a damaged one.
std::string checksumOf(std::string_view binary) {
  return Checksum().add(binary).hex();
}

std::optional<cl::Program> load(const std::filesystem::path& path, const cl::Context& context,
                                const cl::Device& device, const std::string& options) {
  std::string content;
  try {
    content = readFile(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
  const std::string binary = content.substr(std::min(content.size(), checksumOf("").size()));
  if (binary.empty() || !content.starts_with(checksumOf(binary))) return std::nullopt;
  cl_int status = CL_SUCCESS;
  cl::Program program(context, {device}, {{binary.begin(), binary.end()}}, nullptr, &status);
  if (status != CL_SUCCESS || program.build({device}, options.c_str()) != CL_SUCCESS) return std::nullopt;
  return program;
}

bool store(const std::filesystem::path& path, const cl::Program& program) {
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  if (binaries.size() != 1) return false;
  const std::string binary(binaries[0].begin(), binaries[0].end());
  try {
    makeFolder(path.parent_path());
    writeFile(path, checksumOf(binary) + binary);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

cl::Program loadOrBuildProgram(const cl::Context& context, const cl::Device& device, const std::string& key,
                               const std::string& source, const std::string& options) {
  const bool hasCache = !cacheFolder().empty();
  const std::filesystem::path path = cacheFolder() / "kernels" / (key + ".bin");
  if (const auto cached = hasCache ? load(path, context, device, options) : std::nullopt) return *cached;

  cl_int status = CL_SUCCESS;
  cl::Program program(context, source, false, &status);
  check(status, "Loading a kernel");
  if (program.build({device}, options.c_str()) != CL_SUCCESS) {
    throw RunError(fmt::format("The OpenCL compiler of {} refused a kernel. Try another device. It said:\n{}",
                               device.getInfo<CL_DEVICE_NAME>(),
                               program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  if (hasCache) store(path, program);
  return program;
}

}  // namespace rotorlab
