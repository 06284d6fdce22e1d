// Formatting text, and tokenizing text as people type and save it.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace gpublas::detail {

// Streams all `arguments` into one string, in the C locale because the text may be kernel source.
template <class... Arguments>
std::string format_text(const Arguments&... arguments) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << arguments);
  return stream.str();
}

inline std::string to_lower_case(std::string text) {
  for (char& character : text)
    character = character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
  return text;
}

inline std::string replace_all(const std::string& text, std::string_view pattern,
                               std::string_view replacement) {
  std::string result;
  size_t start = 0;
  for (size_t match = 0; (match = text.find(pattern, start)) != std::string::npos;
       start = match + pattern.size())
    result.append(text, start, match - start).append(replacement);
  return result.append(text, start);
}

// Accepts any line ending, and drops byte order marks.
inline std::vector<std::string> split_lines(const std::string& text) {
  std::istringstream stream(
      replace_all(replace_all(replace_all(text, "\xEF\xBB\xBF", ""), "\r\n", "\n"), "\r", "\n"));
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The tokens are in lower case. An equals sign is a token of its own, and a no-break space is a space.
inline std::vector<std::string> tokenize_line(const std::string& line) {
  std::istringstream stream(replace_all(replace_all(to_lower_case(line), "=", " = "), "\xC2\xA0", " "));
  return {std::istream_iterator<std::string>(stream), {}};
}

// The tokens of `line`, one space apart.
inline std::string normalize_line(const std::string& line) {
  std::string result;
  for (const std::string& token : tokenize_line(line)) result += (result.empty() ? "" : " ") + token;
  return result;
}

template <class Strings>
std::optional<int> find_index(const std::string& value, const Strings& choices) {
  const auto found = std::find(std::begin(choices), std::end(choices), value);
  return found == std::end(choices) ? std::nullopt
                                    : std::optional(static_cast<int>(found - std::begin(choices)));
}

}  // namespace gpublas::detail
