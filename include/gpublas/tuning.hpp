// The text of a tuning file: see docs/tuning.md. Only its syntax is checked here. A queue validates the
// entries for its own device when it takes them.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <string>
#include <vector>

#include "detail/core/tuning_parameters.hpp"
#include "detail/support/files.hpp"
#include "error.hpp"

namespace gpublas {
namespace detail {

// Parses MxNxK, each from 1 to max_dimension.
inline std::optional<std::array<index_t, 3>> parse_gemm_sizes(const std::string& token) {
  std::array<index_t, 3> sizes{};
  const char *cursor = token.data(), *end = cursor + token.size();
  for (index_t& size : sizes) {
    const bool has_separator = &size != sizes.data();
    if (has_separator && (cursor == end || *cursor != 'x')) return {};
    cursor = std::from_chars(cursor + has_separator, end, size).ptr;
    if (size < 1 || size > max_dimension) return {};
  }
  return cursor == end ? std::optional(sizes) : std::nullopt;
}

inline std::string strip_comment(const std::string& line) { return line.substr(0, line.find('#')); }

// A device name as the parser would read it from a file.
inline std::string normalize_device_name(const std::string& name) {
  return normalize_line(strip_comment(name));
}

// The entries of these families have sizes, transposes and a math mode.
constexpr bool is_gemm_family_name(std::string_view name) { return name.substr(0, 4) == "gemm"; }

struct tuning_assignment {
  std::string key, value;
};

struct tuning_entry {
  std::string device, family;
  data_type type = data_type::float32;
  std::optional<tuning_shape> shape = {};
  std::vector<tuning_assignment> assignments = {};
  size_t line_index = 0;

  // Unique within a file. It omits the family if there is a shape, because the GEMM families replace each
  // other.
  std::string get_identifier() const {
    return format_text(normalize_device_name(device), '\n', get_name(type), ' ',
                       shape ? shape->get_name() : family);
  }

  std::string format_line() const {
    std::string line = format_text(family, ' ', get_name(type), shape ? " " + shape->get_name() : "");
    for (const auto& [key, value] : assignments) line += format_text(' ', key, '=', value);
    return line;
  }
};

}  // namespace detail

class tuning {
 public:
  /// No entries, so that every kernel takes its defaults.
  tuning() = default;

  /// Throws errc::invalid_tuning on a syntax error. `source` names the text in error messages.
  static tuning parse(const std::string& text, std::string source = "the text") {
    return {detail::split_lines(text), std::move(source)};
  }

  /// Throws errc::invalid_tuning if `file` is unreadable or has a syntax error.
  static tuning load(const std::filesystem::path& file) {
    const std::optional<std::string> contents = detail::read_file(file);
    if (!contents) detail::throw_error(errc::invalid_tuning, "tuning", "cannot read ", file.string());
    return parse(*contents, file.string());
  }

  /// The path that queues read by default. Empty if GPUBLAS_TUNING is "off", or the user has no home
  /// directory.
  static std::filesystem::path default_file() {
    return detail::get_user_path("GPUBLAS_TUNING", "XDG_CONFIG_HOME", "APPDATA", ".config", "tuning.txt");
  }

  /// All lines, comments included, each ended by a line feed.
  std::string text() const {
    std::string result;
    for (const std::string& line : lines_) result += line + '\n';
    return result;
  }

  // The rest is for the library's own use.
  static tuning load_if_exists(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored) ? load(file) : tuning();
  }

  const std::vector<detail::tuning_entry>& get_entries() const { return entries_; }

  // The entry with the identifier of `pattern`, or null.
  const detail::tuning_entry* find_entry(const detail::tuning_entry& pattern) const {
    const auto found = entry_indices_.find(pattern.get_identifier());
    return found == entry_indices_.end() ? nullptr : &entries_[found->second];
  }

  // A copy in which `entry` replaces the one with its identifier. If it has no assignments, it only removes
  // that one. All other lines are preserved.
  tuning replace_entry(const detail::tuning_entry& entry) const {
    std::vector<std::string> lines = lines_;
    const auto get_iterator = [&](size_t index) {
      return lines.begin() + static_cast<std::ptrdiff_t>(index);
    };
    if (const detail::tuning_entry* existing = find_entry(entry)) {
      lines[existing->line_index] = entry.format_line();
      if (entry.assignments.empty()) lines.erase(get_iterator(existing->line_index));
      return {lines, source_};
    }
    if (entry.assignments.empty()) return *this;
    const std::string device = detail::normalize_device_name(entry.device);
    std::optional<size_t> section_end;
    for (const detail::tuning_entry& existing : entries_)
      if (existing.device == device) section_end = existing.line_index + 1;
    if (!has_header_) lines.push_back(detail::format_text("gpublas tuning ", format_version));
    if (!section_end && current_device_ != device) lines.insert(lines.end(), {"", "device " + entry.device});
    lines.insert(get_iterator(section_end.value_or(lines.size())), entry.format_line());
    return {lines, source_};
  }

  template <class... Arguments>
  [[noreturn]] void reject_line(size_t line_index, const Arguments&... message) const {
    detail::throw_error(errc::invalid_tuning, "tuning", source_, ", line ", line_index + 1, ": ",
                        detail::format_text(message...));
  }

 private:
  static constexpr int format_version = 1;

  tuning(std::vector<std::string> lines, std::string source)
      : lines_(std::move(lines)), source_(std::move(source)) {
    for (size_t line_index = 0; line_index < lines_.size(); ++line_index) parse_line(line_index);
  }

  void parse_line(size_t line_index) {
    const std::string& line = lines_[line_index];
    const std::vector<std::string> tokens = detail::tokenize_line(detail::strip_comment(line));
    if (tokens.empty()) return;
    const auto is_control = [](unsigned char character) { return character < ' ' && character != '\t'; };
    if (!has_header_ || tokens[0] == "gpublas") {
      parse_header(line_index, tokens);
    } else if (std::any_of(line.begin(), line.end(), is_control)) {
      reject_line(line_index, "it holds a control character");
    } else if (tokens[0] == "device") {
      if (tokens.size() == 1) reject_line(line_index, "the device has no name");
      current_device_ = detail::normalize_device_name(line).substr(tokens[0].size() + 1);
    } else {
      detail::tuning_entry entry = parse_entry(line_index, tokens);
      if (const detail::tuning_entry* original = find_entry(entry))
        reject_line(line_index, "duplicate of the entry in line ", original->line_index + 1,
                    "; remove one of them");
      entry_indices_[entry.get_identifier()] = entries_.size();
      entries_.push_back(std::move(entry));
    }
  }

  void parse_header(size_t line_index, const std::vector<std::string>& tokens) {
    if (tokens.size() != 3 || tokens[0] != "gpublas" || tokens[1] != "tuning")
      reject_line(line_index, "a tuning file is UTF-8 text that starts with \"gpublas tuning ",
                  format_version, '"');
    if (tokens[2] != std::to_string(format_version))
      reject_line(line_index, "this gpublas reads format ", format_version, ", and the file has format ",
                  tokens[2]);
    has_header_ = true;
  }

  detail::tuning_entry parse_entry(size_t line_index, const std::vector<std::string>& tokens) const {
    if (current_device_.empty()) reject_line(line_index, "an entry needs a line \"device NAME\" before it");
    size_t token_index = 0;
    const auto consume_token = [&](const std::string& expected, auto&& parse_token) {
      if (token_index == tokens.size()) reject_line(line_index, "expected ", expected, " at its end");
      const std::string& token = tokens[token_index++];
      const auto value = parse_token(token);
      if (!value) reject_line(line_index, "expected ", expected, ", not \"", token, '"');
      return *value;
    };
    const auto parse_name = [](const std::string& token) {
      return token == "=" ? std::nullopt : std::optional(token);
    };
    const auto make_choice_parser = [](std::vector<std::string> choices) {
      return [choices = std::move(choices)](const std::string& token) {
        return detail::find_index(token, choices);
      };
    };
    detail::tuning_entry entry{current_device_, consume_token("a kernel family", parse_name)};
    entry.line_index = line_index;
    entry.type = consume_token("a precision", detail::parse_precision);
    if (detail::is_gemm_family_name(entry.family)) {
      const auto [m, n, k] = consume_token("sizes such as 100x200x300", detail::parse_gemm_sizes);
      const int transposes = consume_token("NN, NT, TN or TT", make_choice_parser({"nn", "nt", "tn", "tt"}));
      const math mode = consume_token("accurate, plain, tf32 or native_double", detail::parse_math_mode);
      entry.shape = {m, n, k, transposes / 2 == 1, transposes % 2 == 1, mode};
    }
    do {
      const std::string key = consume_token("a parameter", parse_name);
      consume_token("= after " + key, make_choice_parser({"="}));
      entry.assignments.push_back({key, consume_token("a value", parse_name)});
    } while (token_index < tokens.size());
    return entry;
  }

  std::vector<std::string> lines_;
  std::string source_ = "the text";
  std::string current_device_;  // of the last device line, normalized
  std::vector<detail::tuning_entry> entries_;
  std::map<std::string, size_t> entry_indices_;  // by identifier
  bool has_header_ = false;
};

}  // namespace gpublas
