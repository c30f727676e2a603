#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <functional>
#include "core/support/errors.h"

namespace rotorlab {

using Value = std::variant<double, std::string>;

std::string toText(const Value& value);

/// A value as the user gave it, with where it came from ("lesson.toml:12") for messages.
struct Setting {
  Value value;
  std::string origin;
  /// Rises with each change made over a scenario. If a key and its alias are both given, the higher one wins.
  int precedence = 0;
};
using Settings = std::map<std::string, Setting>;

/// A value that an earlier run took for a parameter that the user had not given. It is used in place of
/// today's default.
struct SavedDefault {
  Setting setting;
  /// If set, the saved value applies only while the declaration's own default is this.
  std::optional<Value> whileDefaultIs;
};
using SavedDefaults = std::map<std::string, SavedDefault>;

/// The one declaration of a parameter, or of an event's argument. Panels, validation, `--set`,
/// scenario files and `rotorlab params` all follow from it.
struct ParameterSpec {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  std::string key;
  std::string label;
  std::string unit;
  Value initial = 0.0;
  double minimum = -unbounded;
  double maximum = unbounded;
  std::string help;
  bool live = false;  ///< Can change while the simulation runs.
  bool whole = false;
  bool required = false;
  bool caseMatters = false;                 ///< Another key differs from this one only in letter case.
  bool isText = false;                      ///< Any text will do.
  std::vector<std::string> choices;         ///< Makes the value text.
  std::vector<std::string> fileExtensions;  ///< A file of one of these kinds may stand in for a choice.
  std::string maximumReason;                ///< Why the maximum is what it is, if other values decide it.
  double sliderMinimum = 0;                 ///< The useful part of the range, if it is narrower.
  double sliderMaximum = 0;
  bool slidesInPowers = false;
  bool onlyAdvises = false;  ///< It decides what the user is told, and no number of the run.
  /// An earlier key whose value this one inherits, also during a run, until it is given a value of its own.
  std::optional<std::string> sameAs;
  std::string alias;  ///< Another spelling of the key, which files and commands may use.
  std::string group;
  // The rest changes only what the window shows. Files and commands keep to the keys' own values.
  std::map<std::string, std::string> choiceLabels;
  bool isShownAsBlock =
      false;  ///< It is a factor on a current, and is shown as the percentage that is blocked.
  std::function<std::string(double value)> gloss;  ///< Says what a value amounts to. It may be null.

  /// These two convert between a value and the number that is shown.
  double shown(double value) const { return isShownAsBlock ? 100 - 100 * value : value; }
  double meant(double number) const { return isShownAsBlock ? (100 - number) / 100 : number; }
  std::string shownUnit() const { return isShownAsBlock ? "% block" : unit; }
  std::string shownChoice(const std::string& choice) const {
    return choiceLabels.contains(choice) ? choiceLabels.at(choice) : choice;
  }
};

/// Makes the parameter live, with a slider over part of its range.
inline ParameterSpec withSlider(ParameterSpec spec, double from, double to) {
  spec.live = true;
  spec.sliderMinimum = from;
  spec.sliderMaximum = to;
  return spec;
}

/// A number is outside its range. The window moves it to `nearest` when a change of another parameter
/// narrowed that range.
class RangeError : public InputError {
 public:
  RangeError(const std::string& place, const std::string& cause, std::string parameterKey,
             double nearestValid)
      : InputError(place, cause), key(std::move(parameterKey)), nearest(nearestValid) {}

  std::string key;
  double nearest;
};

/// The setting as the type that `spec` asks for. Throws InputError if it is not allowed.
Value checked(const ParameterSpec& spec, const Setting& setting);

/// Adds a setting under the declaration's own key. If another spelling has given that key a value already,
/// the higher precedence wins. Throws InputError if neither does and the values differ.
void mergeSetting(Settings& settings, const ParameterSpec& spec, const Setting& setting);

/// "0 to 5 mm", or the choices.
std::string describeRange(const ParameterSpec& spec);

/// Declarations together with their checked values.
class Parameters {
 public:
  const std::vector<ParameterSpec>& specs() const { return *specs_; }
  std::vector<std::string> keys() const;

  /// The groups' titles, ordered by the last declaration in each.
  std::vector<std::string> groups() const;

  /// The declaration of a key or of its alias, or null.
  const ParameterSpec* find(const std::string& key) const;
  /// The same, but an unknown key throws InputError, which names `origin` and the nearest key.
  const ParameterSpec& spec(const std::string& key, const std::string& origin = {}) const;

  bool contains(const std::string& key) const { return values_.contains(key); }
  const Value& value(const std::string& key) const { return values_.at(key); }
  double number(const std::string& key) const { return std::get<double>(value(key)); }
  const std::string& text(const std::string& key) const { return std::get<std::string>(value(key)); }
  Settings settings() const;
  /// These two divide settings() by isChosen().
  Settings chosenSettings() const;
  Settings derivedSettings() const;
  /// Whether the user gave the key a value, as opposed to its having a default or an inherited one.
  bool isChosen(const std::string& key) const { return chosen_.contains(key); }

  void add(ParameterSpec spec, Value value, bool isChosen);
  /// Changes the declaration of a key that it has, and not the value.
  void setDefault(const std::string& key, const Value& initial);
  /// Makes the key a chosen one, and passes the value on to the keys that inherit it.
  void set(const std::string& key, const Setting& setting);
  /// As set(), but the key does not become a chosen one.
  void replace(const std::string& key, const Setting& setting);

 private:
  /// Copies share these, since every snapshot of a run holds one.
  std::shared_ptr<std::vector<ParameterSpec>> specs_ = std::make_shared<std::vector<ParameterSpec>>();
  std::map<std::string, Value> values_;
  std::set<std::string> chosen_;
};

/// Declares parameters one by one and returns each value at once, so that later declarations
/// can depend on earlier values: the cell model decides which constants there are.
class ParameterReader {
 public:
  /// `place` is named in messages about values that are missing.
  explicit ParameterReader(Settings given, std::string place = {}, SavedDefaults saved = {});

  void beginGroup(std::string title) { group_ = std::move(title); }
  Value declare(ParameterSpec spec);
  double number(ParameterSpec spec) { return std::get<double>(declare(std::move(spec))); }
  std::string text(ParameterSpec spec) { return std::get<std::string>(declare(std::move(spec))); }

  /// Replaces a declared value by the form in which it should be saved. A default stays a default.
  void amend(const std::string& key, const Value& value) { declared_.replace(key, {value}); }

  /// Gives a declared key another default, which later declarations have decided.
  void redefault(const std::string& key, const Value& initial);

  /// Gives keys that are still to be declared other defaults. Those that never are, are ignored.
  void suggest(const Settings& defaults) { suggested_.insert(defaults.begin(), defaults.end()); }
  const Settings& suggested() const { return suggested_; }
  /// The text that was given for a key which is still to be declared, in lower case; empty if none was.
  std::string peek(const std::string& key);

  const Parameters& declared() const { return declared_; }
  std::string originOf(const std::string& key) const;
  bool isGiven(const std::string& key);
  /// The given keys that begin with `prefix`, in any letter case. It is for keys whose names the user makes
  /// up.
  std::vector<std::string> givenKeys(const std::string& prefix) const;

  /// For a key that exists only with some other setting. If it is given and never declared, the message is
  /// the key and this reason, such as "needs line.profile = voigt.", in place of "unknown key".
  void explainAbsence(const std::string& key, const std::string& reason) { absences_[key] = reason; }

  /// Throws InputError if a given key was never declared.
  Parameters finish() const;

 private:
  void adoptSpelling(const std::string& key);
  void adoptAlias(const ParameterSpec& spec);
  Value defaultOf(const ParameterSpec& spec) const;

  Settings given_;
  std::string place_;
  SavedDefaults saved_;
  Settings suggested_;
  std::map<std::string, std::string> absences_;
  std::string group_;
  Parameters declared_;
};

}  // namespace rotorlab
