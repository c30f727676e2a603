#include "lib/formats/png.h"

#include <fmt/core.h>
#include <png.h>

#include <bit>
#include <cstring>

#include "core/support/errors.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

/// The keyword of the text chunk that holds the scenario.
constexpr const char* scenarioKeyword = "Rotorlab scenario";
constexpr std::size_t channels = 4;

/// libpng's state for reading or writing one file.
class PngCodec {
 public:
  enum class Direction : std::uint8_t { Reading, Writing };

  explicit PngCodec(Direction direction)
      : reads_(direction == Direction::Reading),
        png_((reads_ ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &error_, fail,
                                                                         ignoreWarning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;
  ~PngCodec() {
    if (reads_) {
      png_destroy_read_struct(&png_, &info_, nullptr);
    } else {
      png_destroy_write_struct(&png_, &info_);
    }
  }

  /// False if libpng reports an error. It does so with longjmp, so `calls` must not create objects with
  /// destructors.
  template <typename Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    calls(png_, info_);
    return true;
  }

  const std::string& error() const { return error_; }

 private:
  static void fail(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }
  static void ignoreWarning(png_structp /*png*/, png_const_charp /*message*/) {}

  bool reads_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

void takePngBytes(png_structp png, png_bytep into, std::size_t count) {
  std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file ends too soon");
  std::memcpy(into, rest.data(), count);
  rest.remove_prefix(count);
}

void appendPngBytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
}

/// Reads the header, and asks for four channels of 16 bits whatever the file holds.
Size startReading(png_structp png, png_infop info) {
  constexpr std::size_t longestText = 64 << 20;
  constexpr double mostPixels = 64 << 20;
  png_set_chunk_malloc_max(png, longestText);
  png_read_info(png, info);
  const Size size{static_cast<int>(png_get_image_width(png, info)),
                  static_cast<int>(png_get_image_height(png, info))};
  if (static_cast<double>(size.width) * size.height > mostPixels)
    png_error(png, "it has more than 67 million pixels");
  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);
  return size;
}

/// A PNG file starts with the top row, and our pictures with the bottom one.
std::vector<png_bytep> rowsFromTheTop(png_bytep bottom, std::size_t rowBytes, int height) {
  std::vector<png_bytep> rows(static_cast<std::size_t>(height));
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = bottom + (rows.size() - 1 - row) * rowBytes;
  return rows;
}

}  // namespace

PngImage readPng(const std::filesystem::path& file) {
  const std::string bytes = readFile(file);
  std::string_view rest = bytes;
  PngCodec codec(PngCodec::Direction::Reading);
  const auto attempt = [&](const auto& calls) {
    if (codec.attempt(calls)) return;
    throw InputError(file.string(),
                     fmt::format("cannot be read as a PNG picture ({}). It is damaged, too large, or "
                                 "in another format; save it again.",
                                 codec.error()));
  };
  PngImage image;
  attempt([&](png_structp png, png_infop info) {
    png_set_read_fn(png, &rest, takePngBytes);
    image.size = startReading(png, info);
  });
  const std::size_t rowLength = channels * static_cast<std::size_t>(image.size.width);
  image.samples.resize(rowLength * static_cast<std::size_t>(image.size.height));
  std::vector<png_bytep> rows = rowsFromTheTop(reinterpret_cast<png_bytep>(image.samples.data()),
                                               rowLength * sizeof(std::uint16_t), image.size.height);
  png_textp texts = nullptr;
  int textCount = 0;
  attempt([&](png_structp png, png_infop info) {
    png_read_image(png, rows.data());
    png_read_end(png, info);
    png_get_text(png, info, &texts, &textCount);
  });
  for (int i = 0; i < textCount; ++i) {
    if (std::strcmp(texts[i].key, scenarioKeyword) == 0) image.scenario = decodeText(texts[i].text);
  }
  return image;
}

std::string encodePng(const Picture& picture, const std::string& scenario) {
  const auto width = static_cast<png_uint_32>(picture.size.width);
  const auto height = static_cast<png_uint_32>(picture.size.height);
  // libpng's C interface lacks const, but it changes neither the pixels nor the text.
  std::vector<png_bytep> rows =
      rowsFromTheTop(const_cast<png_bytep>(picture.bytes.data()), channels * width, picture.size.height);
  const png_text text{.compression = PNG_ITXT_COMPRESSION_zTXt,
                      .key = const_cast<char*>(scenarioKeyword),
                      .text = const_cast<char*>(scenario.c_str())};
  std::string bytes;
  PngCodec codec(PngCodec::Direction::Writing);
  const bool isWritten = codec.attempt([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &bytes, appendPngBytes, [](png_structp /*png*/) {});
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!scenario.empty()) png_set_text(png, info, &text, 1);
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_STRIP_FILLER_AFTER, nullptr);
  });
  if (!isWritten) throw RunError(fmt::format("The picture could not be encoded as PNG: {}.", codec.error()));
  return bytes;
}

}  // namespace rotorlab
