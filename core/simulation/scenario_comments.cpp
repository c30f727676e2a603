#include "core/simulation/scenario_comments.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Where the parts of a TOML text are. toml++ drops comments, but it tells where everything else stands.
class Outline {
 public:
  explicit Outline(const std::string& text) : lines_(split(text, '\n')) { visit(toml::parse(text), ""); }

  const std::vector<std::string>& lines() const { return lines_; }

  /// The comment on a line, counted from 1, with its "#". Empty if there is none.
  std::string commentOn(toml::source_index line) const {
    const std::string& text = lines_[line - 1];
    toml::source_position at{line, 0};
    for (std::size_t byte = 0; byte < text.size(); ++byte) {
      if ((text[byte] & 0xC0) != 0x80) ++at.column;  // Columns count characters of UTF-8.
      if (text[byte] != '#') continue;
      const auto covers = [&](const toml::source_region& region) {
        return region.begin <= at && at < region.end;
      };
      if (std::ranges::none_of(quotable_, covers)) return text.substr(byte);
    }
    return {};
  }

  /// The name of what stands on the line or comes next. Empty at the end of the text.
  std::string nameFrom(toml::source_index line) const {
    const auto next = names_.lower_bound(line);
    return next == names_.end() ? "" : next->second;
  }

  /// 1 if nothing has that name.
  toml::source_index lineOf(const std::string& name) const {
    return firstLines_.contains(name) ? firstLines_.at(name) : 1;
  }

 private:
  /// Events and keyframes are told by their time and action, since others may be put between them.
  static std::string nameInList(const toml::table& entry, std::size_t index) {
    if (!entry.contains("at") && !entry.contains("action")) return std::to_string(index);
    return fmt::format("{} {}", entry["at"].value_or(0.0), lowerCase(entry["action"].value_or("")));
  }

  void visit(const toml::node& node, const std::string& name, bool isInline = false) {
    const toml::source_index line = node.source().begin.line;
    if (node.is_string()) quotable_.push_back(node.source());
    // Of the names on a line, the innermost is visited last and stays, unless it is between braces.
    if (!name.empty() && !isInline) names_[line] = name;
    firstLines_.emplace(name, line);
    if (const toml::table* table = node.as_table()) {
      for (const auto& [key, child] : *table) {
        quotable_.push_back(key.source());
        visit(child, name + "." + lowerCase(key.str()), isInline || table->is_inline());
      }
    } else if (const toml::array* list = node.as_array()) {
      for (std::size_t index = 0; index < list->size(); ++index) {
        const toml::table* entry = list->at(index).as_table();
        visit(list->at(index),
              name + "." + (entry == nullptr ? std::to_string(index) : nameInList(*entry, index)));
      }
    }
  }

  std::vector<std::string> lines_;
  std::vector<toml::source_region> quotable_;  ///< Strings and keys, in which "#" is no comment.
  std::map<toml::source_index, std::string> names_;
  std::map<std::string, toml::source_index> firstLines_;
};

}  // namespace

std::string withCommentsOf(const std::string& oldToml, const std::string& newToml) {
  if (oldToml.find('#') == std::string::npos) return newToml;
  const Outline old(oldToml);
  const Outline fresh(newToml);
  std::vector<std::string> own;
  for (toml::source_index line = 1; line <= fresh.lines().size(); ++line) {
    if (std::string comment = fresh.commentOn(line); !comment.empty()) own.push_back(std::move(comment));
  }
  std::map<toml::source_index, std::string> above;
  for (toml::source_index line = 1; line <= old.lines().size(); ++line) {
    const std::string comment = old.commentOn(line);
    if (comment.empty() || std::ranges::count(own, comment) > 0) continue;
    const std::string name = old.nameFrom(line);
    // The last line is the empty one after the text's final line end.
    above[name.empty() ? static_cast<toml::source_index>(fresh.lines().size()) : fresh.lineOf(name)] +=
        comment + "\n";
  }
  std::vector<std::string> lines = fresh.lines();
  for (const auto& [line, comments] : above) lines[line - 1].insert(0, comments);
  return join(lines, "\n");
}

}  // namespace rotorlab
