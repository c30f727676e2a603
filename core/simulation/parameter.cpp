#include "core/simulation/parameter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string withUnit(double number, const std::string& unit) {
  return formatExact(number) + (unit.empty() ? "" : " " + unit);
}

Value checkedChoice(const ParameterSpec& spec, const Setting& setting) {
  std::string text(trim(toText(setting.value)));
  if (const auto choice = matchWord(text, spec.choices)) return *choice;
  if (std::ranges::count(spec.fileExtensions, extensionOf(text)) > 0) return text;
  const std::string orFile = spec.fileExtensions.empty() ? ""
                                                         : fmt::format(" The path of a {} file will also do.",
                                                                       join(spec.fileExtensions, ", "));
  throw InputError(setting.origin, fmt::format("{} cannot be '{}'. {}{}", spec.key, text,
                                               suggestion(text, spec.choices), orFile));
}

double checkedNumber(const ParameterSpec& spec, const Setting& setting) {
  const std::string text = toText(setting.value);
  const double* given = std::get_if<double>(&setting.value);
  const std::optional<double> parsed = given != nullptr ? *given : parseNumber(text);
  if (!parsed || !std::isfinite(*parsed)) {
    throw InputError(setting.origin,
                     fmt::format("{}: {}. It takes {}.", spec.key, whyNotANumber(text), describeRange(spec)));
  }
  const double number = *parsed;
  const std::string stated = fmt::format("{} = {}", spec.key, withUnit(number, spec.unit));
  if (number > spec.maximum && !spec.maximumReason.empty()) {
    throw RangeError(setting.origin, fmt::format("{} {}", stated, spec.maximumReason), spec.key,
                     spec.maximum);
  }
  if (number < spec.minimum || number > spec.maximum) {
    throw RangeError(setting.origin,
                     fmt::format("{} is out of range. It takes {}.", stated, describeRange(spec)), spec.key,
                     std::clamp(number, spec.minimum, spec.maximum));
  }
  if (spec.whole && number != std::floor(number))
    throw InputError(setting.origin, stated + " is not a whole number.");
  return number;
}

}  // namespace

std::string toText(const Value& value) {
  if (const double* number = std::get_if<double>(&value)) return formatExact(*number);
  return std::get<std::string>(value);
}

Value checked(const ParameterSpec& spec, const Setting& setting) {
  if (spec.isText) return std::string(trim(toText(setting.value)));
  return spec.choices.empty() ? checkedNumber(spec, setting) : checkedChoice(spec, setting);
}

void mergeSetting(Settings& settings, const ParameterSpec& spec, const Setting& setting) {
  const auto [entry, isNew] = settings.emplace(spec.key, setting);
  if (isNew || entry->second.precedence > setting.precedence) return;
  if (entry->second.precedence == setting.precedence &&
      checked(spec, entry->second) != checked(spec, setting)) {
    throw InputError(
        setting.origin,
        fmt::format("{} is given twice, in two spellings and with different values. Keep one.", spec.key));
  }
  entry->second = setting;
}

std::string describeRange(const ParameterSpec& spec) {
  if (spec.isText) return "any text";
  if (!spec.choices.empty()) {
    return join(spec.choices, ", ") +
           (spec.fileExtensions.empty() ? "" : ", or a " + join(spec.fileExtensions, ", ") + " file");
  }
  if (std::isinf(spec.maximum)) {
    return std::isinf(spec.minimum) ? "any number" : withUnit(spec.minimum, spec.unit) + " or more";
  }
  return fmt::format("{} to {}", formatExact(spec.minimum), withUnit(spec.maximum, spec.unit));
}

std::vector<std::string> Parameters::keys() const {
  std::vector<std::string> result(specs().size());
  std::ranges::transform(specs(), result.begin(), &ParameterSpec::key);
  return result;
}

std::vector<std::string> Parameters::groups() const {
  std::vector<std::string> result;
  for (const ParameterSpec& declaration : specs()) {
    std::erase(result, declaration.group);
    result.push_back(declaration.group);
  }
  return result;
}

const ParameterSpec* Parameters::find(const std::string& key) const {
  const auto aliased = std::ranges::find(specs(), lowerCase(key), &ParameterSpec::alias);
  if (!key.empty() && aliased != specs().end()) return &*aliased;
  const auto match = matchWord(key, keys());
  return match ? &*std::ranges::find(specs(), *match, &ParameterSpec::key) : nullptr;
}

const ParameterSpec& Parameters::spec(const std::string& key, const std::string& origin) const {
  if (const ParameterSpec* declaration = find(key)) return *declaration;
  throw InputError(origin, fmt::format("unknown key '{}'. {}", key, suggestion(key, keys())));
}

Settings Parameters::settings() const {
  Settings result;
  for (const auto& [key, value] : values_) result[key].value = value;
  return result;
}

Settings Parameters::chosenSettings() const {
  Settings result = settings();
  std::erase_if(result, [&](const auto& entry) { return !isChosen(entry.first); });
  return result;
}

Settings Parameters::derivedSettings() const {
  Settings result = settings();
  std::erase_if(result, [&](const auto& entry) { return isChosen(entry.first); });
  return result;
}

void Parameters::add(ParameterSpec spec, Value value, bool isChosen) {
  if (isChosen) chosen_.insert(spec.key);
  values_[spec.key] = std::move(value);
  if (specs_.use_count() > 1) specs_ = std::make_shared<std::vector<ParameterSpec>>(*specs_);
  specs_->push_back(std::move(spec));
}

void Parameters::setDefault(const std::string& key, const Value& initial) {
  if (specs_.use_count() > 1) specs_ = std::make_shared<std::vector<ParameterSpec>>(*specs_);
  std::ranges::find(*specs_, key, &ParameterSpec::key)->initial = initial;
}

void Parameters::set(const std::string& key, const Setting& setting) {
  replace(key, setting);
  chosen_.insert(spec(key).key);
}

void Parameters::replace(const std::string& key, const Setting& setting) {
  const ParameterSpec& declaration = spec(key, setting.origin);
  values_[declaration.key] = checked(declaration, setting);
  // An heir is declared after the key that it inherits from, so one pass also reaches the heirs of heirs.
  std::set<std::string> changed = {declaration.key};
  for (const ParameterSpec& heir : specs()) {
    if (!heir.sameAs || !changed.contains(*heir.sameAs) || isChosen(heir.key)) continue;
    values_[heir.key] = value(*heir.sameAs);
    changed.insert(heir.key);
  }
}

ParameterReader::ParameterReader(Settings given, std::string place, SavedDefaults saved)
    : given_(std::move(given)), place_(std::move(place)), saved_(std::move(saved)) {}

Value ParameterReader::declare(ParameterSpec spec) {
  spec.group = group_;
  const auto suggestion = suggested_.find(spec.key);
  if (suggestion != suggested_.end()) {
    spec.initial = checked(spec, suggestion->second);
    spec.sameAs.reset();
  }
  if (spec.sameAs) spec.initial = declared_.value(*spec.sameAs);
  if (!spec.caseMatters) adoptSpelling(spec.key);
  if (!spec.alias.empty()) adoptAlias(spec);
  const auto given = given_.find(spec.key);
  if (given == given_.end() && spec.required && !saved_.contains(spec.key))
    throw InputError(place_, fmt::format("'{}' is missing.", spec.key));
  Value value = given == given_.end() ? defaultOf(spec) : checked(spec, given->second);
  declared_.add(std::move(spec), value, given != given_.end());
  return value;
}

void ParameterReader::redefault(const std::string& key, const Value& initial) {
  declared_.setDefault(key, initial);
  if (!declared_.isChosen(key)) declared_.replace(key, {defaultOf(declared_.spec(key))});
}

Value ParameterReader::defaultOf(const ParameterSpec& spec) const {
  const auto found = saved_.find(saved_.contains(spec.key) ? spec.key : spec.alias);
  if (found == saved_.end()) return spec.initial;
  const SavedDefault& saved = found->second;
  const bool applies = saved.whileDefaultIs.value_or(spec.initial) == spec.initial;
  return applies && saved.setting.value != spec.initial ? checked(spec, saved.setting) : spec.initial;
}

/// Renames a given key that differs from `key` only in letter case, so that "Tissue.DX" stands for
/// "tissue.dx".
void ParameterReader::adoptSpelling(const std::string& key) {
  if (given_.contains(key)) return;
  const auto alike = std::ranges::find_if(
      given_, [lower = lowerCase(key)](const auto& entry) { return lowerCase(entry.first) == lower; });
  if (alike == given_.end()) return;
  auto entry = given_.extract(alike);
  entry.key() = key;
  given_.insert(std::move(entry));
}

void ParameterReader::adoptAlias(const ParameterSpec& spec) {
  adoptSpelling(spec.alias);
  const auto aliased = given_.extract(spec.alias);
  if (!aliased.empty()) mergeSetting(given_, spec, aliased.mapped());
}

std::string ParameterReader::peek(const std::string& key) {
  return isGiven(key) ? lowerCase(trim(toText(given_.at(key).value))) : "";
}

bool ParameterReader::isGiven(const std::string& key) {
  adoptSpelling(key);
  return given_.contains(key);
}

std::vector<std::string> ParameterReader::givenKeys(const std::string& prefix) const {
  std::vector<std::string> keys;
  for (const auto& entry : given_) {
    if (lowerCase(entry.first).starts_with(prefix)) keys.push_back(entry.first);
  }
  return keys;
}

std::string ParameterReader::originOf(const std::string& key) const {
  const auto given = given_.find(key);
  return given == given_.end() ? place_ : given->second.origin;
}

Parameters ParameterReader::finish() const {
  for (const auto& [key, setting] : given_) {
    if (declared_.contains(key)) continue;
    if (const auto absence = absences_.find(lowerCase(key)); absence != absences_.end())
      throw InputError(setting.origin, fmt::format("{} {}", key, absence->second));
    throw InputError(setting.origin,
                     fmt::format("unknown key '{}'. {}", key, suggestion(key, declared_.keys())));
  }
  return declared_;
}

}  // namespace rotorlab
