#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/label_images.h"
#include "core/cardiac/shapes/preview.h"
#include "core/cardiac/shapes/shape_parts.h"
#include "core/geometry/vectors.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Keeps the file's own labels in the domain, and says which of them the grid has missed.
void keepFileLabels(Domain& domain, const LabelImage& image, glm::dvec3 pitch, std::map<Label, Label> missed,
                    std::vector<std::string>& notices) {
  domain.fileLabels.resize(domain.labels.size());
  const std::vector<float> own = atSites(image, image.labels, pitch, domain.grid);
  forEachBetween(domain.grid, glm::ivec3(0), vectorOf(domain.siteCounts()) - 1,
                 [&](glm::ivec3 /*index*/, std::size_t site) {
                   domain.fileLabels[site] = static_cast<Label>(own[site]);
                   missed.erase(static_cast<Label>(own[site]));
                 });
  std::vector<std::string> names;
  for (const auto& [value, meaning] : missed) {
    if (meaning != label::outside) names.push_back(std::to_string(value));
  }
  if (names.empty()) return;
  notices.push_back(
      fmt::format("At tissue.dx = {} mm, nothing is left of the label {} of the shape's file. Lower "
                  "tissue.dx to {:.3g} mm.",
                  domain.grid.spacing, join(names, ", "), std::min({pitch.x, pitch.y, pitch.z})));
}

/// `pitch` is the size of a sample in mm. A flat image is a sheet, or is repeated through a depth.
Domain fromImage(ParameterReader& reader, LabelImage image, glm::dvec3 pitch, double usualDx,
                 const std::string& file, const ShapeContext& context, std::vector<std::string>& notices) {
  const std::map<Label, Label> meanings = declareLabels(reader, image, file, namesMeshOrScan(file));
  normaliseFibres(image, meanings, file);
  notices.insert(notices.end(), image.notices.begin(), image.notices.end());
  if (image.size.z == 1) {
    pitch.z = reader.number({"tissue.depth", "Depth", "mm", context.prefersSolid ? 2.0 : 0.0, 0, 10'000,
                             "The picture is repeated through this depth. At 0 it is a sheet."});
  }
  const bool isSheet = pitch.z == 0;
  if (isSheet) pitch.z = pitch.x;
  const glm::dvec3 extent = glm::dvec3(vectorOf(image.size)) * pitch;
  if (isSheet) declareFibreAngle(reader, true);
  const std::optional<FibreRule> rule =
      image.fibres.empty() && !isSheet ? std::optional(FibreRule(reader, 0)) : std::nullopt;
  const Periodicity periodic = declarePeriodicity(reader, isSheet ? 2 : 3);
  const Grid grid = isSheet ? declareFlatGrid(reader, pointOf(extent), usualDx, context)
                            : solidGridOver(pointOf(extent), declareSpacing(reader, usualDx), periodic, file);
  if (context.preview != nullptr) {
    describeImage(image, pitch, meanings, grid, context);
    return {};
  }
  Domain domain = sampleDomain(grid, periodic, file, [&](Point centre) {
    const std::size_t sample = sampleAt(image, pitch, vectorOf(centre));
    Site site = rule ? rule->siteAt(centre.z / extent.z) : Site{.depth = centre.z / extent.z};
    const bool isHidden = !image.isHidden.empty() && image.isHidden[sample];
    site.label = isHidden ? label::outside : meanings.at(static_cast<Label>(image.labels[sample]));
    if (!image.fibres.empty()) site.fibre = image.fibres[sample];
    return site;
  });
  for (const auto& [name, array] : image.arrays) domain.fields[name] = atSites(image, array, pitch, grid);
  keepFileLabels(domain, image, pitch, meanings, notices);
  declareAnisotropy(reader, !image.fibres.empty(), notices);
  return domain;
}

ArrayNames declareArrayNames(ParameterReader& reader) {
  const auto name = [&](const char* key, const char* label, const char* help) {
    return reader.text({.key = key, .label = label, .initial = "auto", .help = help, .isText = true});
  };
  return {name("tissue.label_array", "Labels from", "The name of the image's array of labels."),
          name("tissue.fibre_array", "Fibres from", "The name of the image's array of fibres, or none.")};
}

Domain fromImageFile(ParameterReader& reader, const std::filesystem::path& file, const ShapeContext& context,
                     std::vector<std::string>& notices) {
  LabelImage image = context.readers.image(file, declareArrayNames(reader));
  glm::dvec3 spacing(image.spacing.x, image.spacing.y, image.size.z == 1 ? image.spacing.x : image.spacing.z);
  const double finest = std::min({spacing.x, spacing.y, spacing.z});
  if (!(finest > 0) || !std::isfinite(spacing.x + spacing.y + spacing.z)) {
    throw InputError(
        file.string(),
        "the image's spacing must be three numbers other than 0. Resample it, and save it again.");
  }
  const glm::dvec3 extent = spacing * glm::dvec3(image.size.x, image.size.y, image.size.z);
  const double factor = declareUnit(reader, std::max({extent.x, extent.y, extent.z}), image.unit,
                                    file.string(), context, notices);
  // A scan is usually too coarse to carry a wave.
  const double ownSpacing =
      std::clamp(truncateToDigits(finest * factor * (1 + 1e-6), 5), 0.001, namesMeshOrScan(file) ? 0.5 : 5.0);
  const bool isOneLayer = image.size.z == 1;
  const bool isInFileFrame = !isOneLayer && declareFileFrame(reader, namesMeshOrScan(file));
  if (isInFileFrame) {
    image = uprightImage(image, reader.isGiven("tissue.label.0"));
    spacing = vectorOf(image.spacing);
  }
  const Placement corner = image.placement;
  Domain domain =
      fromImage(reader, std::move(image), spacing * factor, ownSpacing, file.string(), context, notices);
  if (isOneLayer && domain.grid.isSolid() && !reader.isGiven("tissue.depth")) {
    notices.push_back(fmt::format("The image has one layer, which is repeated through tissue.depth = {} mm.",
                                  reader.declared().number("tissue.depth")));
  }
  if (isInFileFrame) {
    domain.grid.origin = pointOf(vectorOf(corner.origin) * factor);
    placeInFileFrame(domain, factor);
  } else {
    placeFromCorner(domain, corner, factor, notices);
  }
  return domain;
}

}  // namespace

std::vector<std::string> shapeExtensions() {
  return {".png", ".vti", ".vtk", ".nii",  ".stl",  ".ply", ".obj", ".vtu",
          ".vtp", ".msh", ".pts", ".elem", ".node", ".ele", ".gz"};
}

bool namesMeshOrScan(const std::filesystem::path& file) {
  constexpr std::array own = {".nii", ".vtu", ".vtp", ".msh", ".pts", ".elem", ".node", ".ele"};
  return std::ranges::count(own, contentExtensionOf(file)) > 0;
}

void refuseUnreadAnatomy(const std::filesystem::path& file) {
  const std::string extension = contentExtensionOf(file);
  const auto refuse = [&](std::initializer_list<std::string_view> extensions, const char* cause) {
    if (std::ranges::count(extensions, extension) > 0) throw InputError(file.string(), cause);
  };
  refuse({".lon"},
         "this file has only a mesh's fibres. Open the .elem file, and name this one in tissue.fibre_file if "
         "it has another name.");
  refuse({".vtx", ".dat"},
         "this file has only numbers for the nodes of a mesh. Open the mesh, and name this file in "
         "fields.NAME.");
  refuse({".sur", ".face", ".surf"}, "this file has only the faces of a mesh. Open its .ele or .elem file.");
  refuse({".bpts", ".belem", ".blon"},
         "Rotorlab has no reader for openCARP's binary meshes. Convert it with meshtool convert "
         "-ofmt=carp_txt.");
  refuse({".nrrd", ".mha", ".mhd"},
         "Rotorlab has no reader for NRRD or MetaImage files. Save the image as .nii or .vti.");
  refuse({".xdmf", ".pvtu", ".vtm", ".case", ".inp", ".exo"},
         "Rotorlab has no reader for this kind of mesh. In ParaView, apply Merge Blocks, and save that as "
         ".vtu.");
  if (extensionOf(file) == ".gz" &&
      (extension == ".png" || std::ranges::count(shapeExtensions(), extension) == 0))
    throw InputError(
        file.string(),
        "Rotorlab unpacks only meshes and images that are named for their content, as in heart.vtu.gz.");
}

Domain shapeFromFile(ParameterReader& reader, Scenario& scenario, const ShapeContext& context) {
  const std::filesystem::path file = locateFile(reader, scenario, "tissue.shape");
  const std::string extension = contentExtensionOf(file);
  if (extension == ".png") {
    LabelImage mask = context.readers.mask(file);
    const double pitch = declareLength(reader, "width", "Width", 100, "Of the whole picture.") / mask.size.x;
    return fromImage(reader, std::move(mask), glm::dvec3(pitch), 0.5, file.string(), context,
                     scenario.notices);
  }
  if (extension == ".vti" || extension == ".nii" ||
      (extension == ".vtk" && context.readers.meshes.holdsImage(file)))
    return fromImageFile(reader, file, context, scenario.notices);
  return shapeFromMesh(reader, scenario, file, context);
}

}  // namespace rotorlab
