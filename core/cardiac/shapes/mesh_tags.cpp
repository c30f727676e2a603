#include <fmt/ranges.h>

#include <set>

#include "core/cardiac/shapes/mesh_plan.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Each is a parameter, and an array with more is rather a list of names for the elements.
constexpr std::size_t mostTags = 200;

bool holdsTags(const MeshArray& array) {
  return array.components == 1 && holdsWholeNumbers(array) &&
         std::ranges::all_of(array.values, [](float value) { return std::abs(value) <= 1 << 24; });
}

/// It stops counting soon after mostTags.
std::size_t distinctValuesOf(const MeshArray& array) {
  std::set<float> values;
  for (auto value = array.values.begin(); value != array.values.end() && values.size() <= mostTags; ++value)
    values.insert(*value);
  return values.size();
}

const MeshArray* declareTagArray(ParameterReader& reader, const MeshFile& mesh) {
  const std::string wanted = reader.text({.key = "tissue.label_array",
                                          .label = "Labels from",
                                          .initial = "auto",
                                          .help = "The name of the mesh's array of tags, or none.",
                                          .isText = true});
  if (wanted == "none") return nullptr;
  std::vector<std::string> names;
  std::pair<int, const MeshArray*> best(0, nullptr);
  for (const MeshArray& array : mesh.arrays) {
    if (!holdsTags(array)) continue;
    names.push_back(array.name);
    if (array.name == wanted) return &array;
    const bool isNamedSo = std::ranges::any_of(
        std::array{"tag", "label", "region", "material", "physical"},
        [&](const char* word) { return lowerCase(array.name).find(word) != std::string::npos; });
    const int rank = (array.isOnNodes ? 0 : 2) + (isNamedSo ? 1 : 0);
    if (rank > best.first && (array.name == "tag" || distinctValuesOf(array) <= mostTags))
      best = {rank, &array};
  }
  if (wanted == "auto") return best.second;
  throw InputError(
      reader.originOf("tissue.label_array"),
      fmt::format("tissue.label_array names the array '{}', but the mesh's arrays of whole numbers are: {}.",
                  wanted, names.empty() ? "none" : join(names, ", ")));
}

std::vector<std::int32_t> tagsOfElements(const MeshArray& array, const Mesh& mesh) {
  std::vector<std::int32_t> tags(mesh.elements.size());
  for (std::size_t index = 0; index < tags.size(); ++index) {
    const Element& element = mesh.elements[index];
    std::array<float, 4> around{};
    for (std::size_t corner = 0; corner < element.size(); ++corner)
      around[corner] = array.values[array.isOnNodes ? element.node(corner) : index];
    tags[index] = static_cast<std::int32_t>(commonestOf<float>(std::span(around).first(element.size())));
  }
  return tags;
}

/// Mesh generators write the faces and edges of a volume as elements too, only to mark its surfaces. Solving
/// them as well would put a second wall on the first.
void takeOutMarkers(ParameterReader& reader, MeshPlan& plan, std::vector<std::string>& notices) {
  DerivedMesh& mesh = plan.tissue;
  const auto [smallest, largest] = std::ranges::minmax_element(mesh.elements, {}, &Element::size);
  if (smallest->size() == largest->size()) return;
  const NodeRows elementsAt = elementsOfNodes(mesh);
  std::vector<bool> isMarker(mesh.elements.size());
  for (std::size_t index = 0; index < isMarker.size(); ++index) {
    const Element& own = mesh.elements[index];
    isMarker[index] =
        own.size() < largest->size() &&
        std::ranges::any_of(
            elementsAt[own.node(0)],
            [&](std::int32_t number) {
              const Element& other = mesh.elements[static_cast<std::size_t>(number)];
              return other.size() > own.size() && std::ranges::all_of(own.corners(), [&](std::int32_t node) {
                       return std::ranges::count(other.nodes, node) > 0;
                     });
            });
  }
  if (std::ranges::count(isMarker, true) == 0) return;
  const std::string use =
      reader.text({.key = "tissue.faces",
                   .label = "Faces and edges are",
                   .initial = plan.source.file->format == "openCARP" ? "tissue" : "markers",
                   .help = "Triangles and lines that are faces or edges of larger elements may only mark "
                           "surfaces, or be a layer of tissue.",
                   .choices = {"markers", "tissue"}});
  if (use == "tissue") return;
  MeshArray marks{"face_tag", true, 1, std::vector<float>(mesh.points.size())};
  for (const std::size_t size : {2U, 3U}) {
    for (std::size_t index = 0; index < isMarker.size() && !plan.tags.empty(); ++index) {
      if (!isMarker[index] || mesh.elements[index].size() != size) continue;
      for (const std::int32_t node : mesh.elements[index].corners())
        marks.values[static_cast<std::size_t>(node)] = static_cast<float>(plan.tags[index]);
    }
  }
  plan.source.arrays["face_tag"] = std::make_shared<MeshArray>(std::move(marks));
  const std::size_t count = keepElements(mesh, [&](std::size_t index) { return !isMarker[index]; });
  if (reader.declared().isChosen("tissue.faces")) return;
  notices.push_back(
      fmt::format("{} triangles and lines of the mesh are faces or edges of its other elements, and are "
                  "taken as markers of "
                  "surfaces. Formulas have their tags as face_tag. With tissue.faces = tissue, they conduct.",
                  count));
}

std::set<std::int32_t> declareTagList(ParameterReader& reader, const char* key, const char* label,
                                      const char* help, const std::vector<std::int32_t>& present) {
  std::string text = reader.text({.key = key, .label = label, .initial = "", .help = help, .isText = true});
  std::ranges::replace(text, ',', ' ');
  std::set<std::int32_t> tags;
  for (const std::string& word : split(text, ' ')) {
    if (word.empty()) continue;
    const auto found = std::ranges::find(present, parseNumber(word).value_or(NAN));
    if (found == present.end())
      throw InputError(reader.originOf(key), fmt::format("{} has '{}', but the mesh's tags are {}.", key,
                                                         word, fmt::join(present, ", ")));
    tags.insert(*found);
  }
  return tags;
}

/// Turns the elements of the insulated tags into scar where they touch other living tissue.
void insulate(MeshPlan& plan) {
  const DerivedMesh& mesh = plan.tissue;
  const auto isInsulated = [&](std::size_t index) {
    return plan.insulated.contains(plan.tags[static_cast<std::size_t>(mesh.sources[index])]);
  };
  std::vector<bool> touchesOthers(mesh.points.size());
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    if (isInsulated(index) || !isLiving(plan.labelOf(index))) continue;
    for (const std::int32_t node : mesh.elements[index].corners())
      touchesOthers[static_cast<std::size_t>(node)] = true;
  }
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    if (isInsulated(index) && std::ranges::any_of(mesh.elements[index].corners(), [&](std::int32_t node) {
          return touchesOthers[static_cast<std::size_t>(node)];
        }))
      plan.labels[static_cast<std::size_t>(mesh.sources[index])] = label::scar;
  }
}

}  // namespace

std::size_t keepElements(DerivedMesh& mesh, const std::function<bool(std::size_t element)>& keeps) {
  const std::size_t count = mesh.elements.size();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (!keeps(index)) continue;
    mesh.elements[kept] = mesh.elements[index];
    mesh.sources[kept++] = mesh.sources[index];
  }
  mesh.elements.resize(kept);
  mesh.sources.resize(kept);
  return count - kept;
}

void planTags(ParameterReader& reader, MeshPlan& plan, std::vector<std::string>& notices) {
  const MeshFile& file = *plan.source.file;
  plan.labels.assign(file.elements.size(), label::tissue);
  const MeshArray* array = declareTagArray(reader, file);
  if (array != nullptr) {
    plan.tags = tagsOfElements(*array, file);
    plan.source.arrays.try_emplace("tag", plan.source.file, array);
  }
  takeOutMarkers(reader, plan, notices);
  if (array == nullptr) return;

  std::map<std::int32_t, Label> meanings;
  for (const std::int32_t source : plan.tissue.sources)
    meanings.try_emplace(plan.tags[static_cast<std::size_t>(source)]);
  std::vector<std::int32_t> present;
  present.reserve(meanings.size());
  for (const auto& entry : meanings) present.push_back(entry.first);
  const std::set<std::int32_t> kept =
      declareTagList(reader, "tissue.keep_labels", "Only the labels",
                     "A list such as 30 31. The elements with any other tag are left out.", present);
  plan.insulated = declareTagList(
      reader, "tissue.insulate", "Insulate the labels",
      "A list such as 32 33. Their elements become scar where they touch other tissue.", present);
  for (auto& [tag, meaning] : meanings) {
    meaning = kept.empty() || kept.contains(tag) ? label::tissue : label::outside;
    if (present.size() <= mostTags || reader.isGiven(fmt::format("tissue.label.{}", tag)))
      meaning = declareMeaning(reader, tag, meaning);
  }
  for (const std::string& key : reader.givenKeys("tissue.label.")) {
    if (!reader.declared().contains(key))
      throw InputError(
          reader.originOf(key),
          fmt::format("{} names no tag of the mesh's tissue. Those are {}.", key, fmt::join(present, ", ")));
  }
  noteLabelsTakenAsTissue(reader, present, notices);
  for (const std::int32_t source : plan.tissue.sources)
    plan.labels[static_cast<std::size_t>(source)] = meanings.at(plan.tags[static_cast<std::size_t>(source)]);
  keepElements(plan.tissue, [&](std::size_t index) { return plan.labelOf(index) != label::outside; });
  if (!plan.insulated.empty()) insulate(plan);
  if (std::ranges::none_of(plan.tissue.sources, [&](std::int32_t source) {
        return isLiving(plan.labels[static_cast<std::size_t>(source)]);
      }))
    throw InputError(
        plan.path, "none of the mesh's tags is left as living tissue. Set tissue.label.N = tissue for one.");
}

}  // namespace rotorlab
