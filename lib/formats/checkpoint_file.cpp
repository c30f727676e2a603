#include "lib/formats/checkpoint_file.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <functional>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "lib/formats/hdf5_file.h"
#include "lib/formats/trial_reading.h"

namespace rotorlab {
namespace {

using NumberList = decltype(Snapshot::Array::values);
using Texts = std::map<std::string, std::string>;

constexpr std::string_view snapshotGroup = "snapshot/";
constexpr const char* formatPath = "rotorlab_checkpoint";
constexpr const char* formatOneSealPath = "checksum";
constexpr std::string_view sealStart = "Rotorlab checkpoint 2, XXH3 ";
constexpr std::size_t sealBytes = 512;
constexpr std::size_t sealPieceBytes = 1 << 20;
constexpr const char* wrongChecksum = "the checkpoint is damaged: its checksum is wrong.";

/// In the order of the alternatives of NumberList.
std::array<hid_t, std::variant_size_v<NumberList>> numberTypes() {
  return {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64, H5T_NATIVE_INT8,
          H5T_NATIVE_INT16, H5T_NATIVE_INT32,  H5T_NATIVE_INT64,  H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
}

/// An empty list of the numbers that an HDF5 type stands for, or nothing if it is not a type that we write.
template <std::size_t Index = 0>
std::optional<NumberList> listOfType(hid_t type) {
  if constexpr (Index == std::variant_size_v<NumberList>) {
    return std::nullopt;
  } else {
    if (H5Tequal(type, numberTypes()[Index]) > 0) return NumberList(std::in_place_index<Index>);
    return listOfType<Index + 1>(type);
  }
}

std::vector<hsize_t> shapeOf(const Snapshot::Array& array) {
  const DatasetLayout& layout = array.layout;
  if (!layout.shape.empty()) return {layout.shape.begin(), layout.shape.end()};
  if (!layout.columns.empty()) return {array.size() / layout.columns.size(), layout.columns.size()};
  return {array.size()};
}

std::map<std::string, const Snapshot::Array*> arraysByPath(const CheckpointFile& content) {
  std::map<std::string, const Snapshot::Array*> arrays;
  for (const auto& [name, array] : content.run.arrays()) arrays[name] = &array;
  for (const auto& [name, array] : content.snapshot.arrays())
    arrays[std::string(snapshotGroup) + name] = &array;
  return arrays;
}

/// The text at the start of a checkpoint, in the block that HDF5 leaves to its users. It has a checksum of
/// all the bytes after it, so damage is found before HDF5 sees the file. `nextPiece` gives those bytes,
/// `sealPieceBytes` at a time.
std::string sealOver(const std::function<std::string_view()>& nextPiece) {
  Checksum checksum;
  for (std::string_view piece = nextPiece(); !piece.empty(); piece = nextPiece()) checksum.add(piece);
  std::string seal = std::string(sealStart) + checksum.hex() + "\n";
  seal.resize(sealBytes);
  return seal;
}

/// False if the file does not start with a seal. Throws InputError if it does and the seal is wrong.
bool hasValidSeal(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string seal(sealBytes, '\0');
  stream.read(seal.data(), std::ssize(seal));
  if (!seal.starts_with(sealStart)) return false;
  std::string piece(sealPieceBytes, '\0');
  const auto nextPiece = [&] {
    stream.read(piece.data(), std::ssize(piece));
    return std::string_view(piece.data(), static_cast<std::size_t>(stream.gcount()));
  };
  if (seal != sealOver(nextPiece)) throw InputError(file.string(), wrongChecksum);
  return true;
}

/// Format 1 took the 64-bit FNV-1a hash of each dataset's path and bytes, in the order of the paths.
std::string formatOneSealOf(const CheckpointFile& content) {
  const auto withEnd = [](const char* text, std::size_t length) {
    return std::as_bytes(std::span(text, length + 1));
  };
  std::map<std::string, std::span<const std::byte>> datasets = {{formatPath, withEnd("1", 1)}};
  for (const auto& [path, text] : content.texts) datasets[path] = withEnd(text.c_str(), text.size());
  for (const auto& [path, array] : arraysByPath(content)) datasets[path] = array->bytes();
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const auto& [path, bytes] : datasets) {
    for (const std::span<const std::byte> part : {std::as_bytes(std::span(path)), bytes}) {
      for (const std::byte byte : part) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
    }
  }
  return fmt::format("{:016x}", hash);
}

/// Reads the datasets of one open file.
class DatasetReader {
 public:
  explicit DatasetReader(std::string name) : name_(std::move(name)) {}

  std::string text(hid_t data) const {
    const Handle type(H5Dget_type(data));
    require(H5Tget_class(*type) == H5T_STRING && H5Tis_variable_str(*type) == 0 && countOf(data, *type) == 1);
    std::string result(H5Tget_size(*type), '\0');
    require(H5Dread(data, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, result.data()) >= 0);
    result.pop_back();
    return result;
  }

  Snapshot::Array array(hid_t data) const {
    const Handle type(H5Tget_native_type(*Handle(H5Dget_type(data)), H5T_DIR_DEFAULT));
    std::optional<NumberList> list = listOfType(*type);
    if (!list) refuse();
    const std::size_t count = countOf(data, *type);
    void* room = std::visit(
        [count](auto& numbers) -> void* {
          numbers.resize(count);
          return numbers.data();
        },
        *list);
    require(count == 0 || H5Dread(data, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, room) >= 0);
    std::array<hsize_t, H5S_MAX_RANK> sides{};
    const int axes = H5Sget_simple_extent_dims(*Handle(H5Dget_space(data)), sides.data(), nullptr);
    require(axes >= 0);
    return {std::move(*list),
            {join(textAttribute(data, "unit"), ""),
             {sides.begin(), sides.begin() + axes},
             textAttribute(data, "columns")}};
  }

  [[noreturn]] void refuse() const {
    throw InputError(name_, "the checkpoint is damaged, or too large for this computer.");
  }

 private:
  void require(bool isSound) const {
    if (!isSound) refuse();
  }

  std::size_t countOf(hid_t data, hid_t type) const {
    const std::size_t itemBytes = H5Tget_size(type);
    const hssize_t count = H5Sget_simple_extent_npoints(*Handle(H5Dget_space(data)));
    require(itemBytes > 0 && count >= 0 &&
            static_cast<std::size_t>(count) <= physicalMemoryBytes() / 2 / itemBytes);
    return static_cast<std::size_t>(count);
  }

  std::string name_;
};

int formatOfCheckpoint(hid_t opened, const std::filesystem::path& file) {
  const DatasetReader reader(file.string());
  const std::string text = reader.text(*Handle(H5Dopen2(opened, formatPath, H5P_DEFAULT)));
  const double format = parseNumber(text).value_or(0);
  if (format > checkpointFormat) {
    throw InputError(file.string(), fmt::format("the checkpoint has format {}, and this Rotorlab reads up to "
                                                "format {}. Update Rotorlab to open it.",
                                                text, checkpointFormat));
  }
  if (format < 1) reader.refuse();
  return static_cast<int>(format);
}

std::optional<CheckpointFile> readDatasets(const std::filesystem::path& file, bool isSealed) {
  const auto lock = takeHdf5();
  const Handle opened(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (*opened < 0 || H5Lexists(*opened, formatPath, H5P_DEFAULT) <= 0) return std::nullopt;
  const int format = formatOfCheckpoint(*opened, file);
  if (format > 1 && !isSealed) throw InputError(file.string(), wrongChecksum);
  const DatasetReader reader(file.string());
  Texts texts;
  std::map<std::string, Snapshot::Array> run;
  std::map<std::string, Snapshot::Array> snapshot;
  for (const std::string& path : pathsIn(*opened)) {
    const Handle data(H5Dopen2(*opened, path.c_str(), H5P_DEFAULT));
    if (*data < 0 || path == formatPath) continue;
    if (H5Tget_class(*Handle(H5Dget_type(*data))) == H5T_STRING) {
      texts[path] = reader.text(*data);
    } else if (path.starts_with(snapshotGroup)) {
      snapshot[path.substr(snapshotGroup.size())] = reader.array(*data);
    } else {
      run[path] = reader.array(*data);
    }
  }
  const std::string seal = texts[formatOneSealPath];
  texts.erase(formatOneSealPath);
  CheckpointFile content{format, std::move(texts), Snapshot(std::move(run)), Snapshot(std::move(snapshot))};
  if (format == 1 && seal != formatOneSealOf(content)) throw InputError(file.string(), wrongChecksum);
  return content;
}

}  // namespace

void writeCheckpointFile(const std::filesystem::path& file, const CheckpointFile& content) {
  Hdf5Image image;
  image.addText(formatPath, std::to_string(checkpointFormat));
  for (const auto& [path, text] : content.texts) image.addText(path, text);
  for (const auto& [path, array] : arraysByPath(content)) {
    const hid_t type = numberTypes().at(array->values.index());
    image.add(path, shapeOf(*array), type, type, array->bytes().data());
    if (!array->layout.unit.empty()) image.addAttribute(path, "unit", array->layout.unit);
    if (!array->layout.columns.empty()) image.addAttribute(path, "columns", array->layout.columns);
  }
  std::string bytes = image.bytes(sealBytes);
  std::string_view rest = std::string_view(bytes).substr(sealBytes);
  const std::string seal = sealOver([&] {
    const std::string_view piece = rest.substr(0, sealPieceBytes);
    rest.remove_prefix(piece.size());
    return piece;
  });
  writeFile(file, bytes.replace(0, sealBytes, seal));
}

std::optional<CheckpointFile> readCheckpointFile(const std::filesystem::path& file) {
  const bool isSealed = hasValidSeal(file);
  if (!isSealed) requireSoundFile(file, TrialReader::Checkpoint);
  return readDatasets(file, isSealed);
}

std::optional<CheckpointFile> readCheckpointFileWithoutTrial(const std::filesystem::path& file) {
  return readDatasets(file, hasValidSeal(file));
}

}  // namespace rotorlab
