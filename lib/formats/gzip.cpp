#include "lib/formats/gzip.h"

#include <fmt/core.h>
#include <zlib.h>

#include <fstream>
#include <memory>

#include "core/support/errors.h"

namespace rotorlab {

void unpackGzip(const std::filesystem::path& packed, const std::filesystem::path& unpacked,
                std::uintmax_t mostBytes) {
  constexpr unsigned pieceBytes = 1 << 20;
  // A gzip file does not state a size of over 4 GiB. From this much output on, the ratio so far foretells it.
  constexpr double fairSample = 1 << 30;
  const auto refuse = [&](const std::string& cause) {
    throw InputError(packed.string(), "cannot be unpacked: " + cause);
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> source(gzopen(packed.c_str(), "rb"), gzclose);
  if (!source) refuse("it cannot be opened.");
  gzbuffer(source.get(), pieceBytes);
  std::error_code ignored;
  const auto size = static_cast<double>(std::filesystem::file_size(packed, ignored));
  std::ofstream copy(unpacked, std::ios::binary);
  std::string piece(pieceBytes, '\0');
  double written = 0;
  for (int count = 0; copy && (count = gzread(source.get(), piece.data(), pieceBytes)) > 0;) {
    written += count;
    const double expected =
        written < fairSample ? written : written * size / static_cast<double>(gzoffset(source.get()));
    if (expected > static_cast<double>(mostBytes)) {
      refuse(
          fmt::format("it holds more than the {:.3g} GB that the memory and the temporary folder have room "
                      "for. Use a coarser mesh or image.",
                      static_cast<double>(mostBytes) / 1e9));
    }
    copy.write(piece.data(), count);
  }
  copy.close();
  if (!copy) refuse("the temporary folder is full. Make room there, or set TMPDIR to another folder.");
  int status = Z_OK;
  gzerror(source.get(), &status);
  if (status == Z_OK) return;
  refuse(fmt::format("the gzip data are {} at byte {}. Copy or download the file again.",
                     status == Z_BUF_ERROR ? "cut short" : "damaged", gzoffset(source.get())));
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
               bytes.size()) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

}  // namespace rotorlab
