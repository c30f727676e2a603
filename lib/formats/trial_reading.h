#pragma once

#include <cstdint>
#include <filesystem>

// VTK, HDF5 and CFITSIO crash or hang on some damaged files. So the small program rotorlab-check-file reads
// each such file first, and this process reads it only if that program survives.
namespace rotorlab {

enum class TrialReader : std::uint8_t { LabelImage, Cubes, Checkpoint, Mesh };

class ReadableFile;

/// Throws InputError if the reader crashes or hangs on the file. Any other fault is left for the real reading
/// to report. The program is looked for beside this one and in ../libexec/rotorlab; without it there is no
/// trial.
void requireSoundFile(const std::filesystem::path& file, TrialReader reader);
/// The same, without unpacking a gzipped file a second time.
void requireSoundFile(const ReadableFile& file, TrialReader reader);

}  // namespace rotorlab
