// Compiled programs on disk. Any failure here costs only a compile.
#pragma once

#include <algorithm>
#include <boost/crc.hpp>
#include <iomanip>
#include <vector>

#include "../support/files.hpp"

namespace gpublas::detail {

// An entry is a line with a checksum of the rest, then its whole key, then the binary.
class disk_cache {
 public:
  static constexpr std::uintmax_t default_limit = std::uintmax_t{256} << 20;

  explicit disk_cache(fs::path directory = get_user_path("GPUBLAS_CACHE_DIR", "XDG_CACHE_HOME",
                                                         "LOCALAPPDATA", ".cache", ""),
                      std::uintmax_t limit = default_limit)
      : directory_(std::move(directory)), limit_(limit) {}

  // Empty if there is no cache.
  const fs::path& get_directory() const { return directory_; }
  std::uintmax_t get_limit() const { return limit_; }

  std::optional<std::string> find(const std::string& key) const {
    const std::optional<std::string> contents =
        directory_.empty() ? std::nullopt : read_file(get_entry_path(key));
    if (!contents) return {};
    const size_t start = contents->find('\n') + 1;
    const std::string_view body = std::string_view(*contents).substr(start);
    if (contents->compare(0, start, make_header(key.size(), body)) != 0 ||
        body.substr(0, key.size()) != key) {
      write_log("ignoring the damaged cache entry ", get_entry_path(key).string());
      return {};
    }
    std::error_code ignored;
    fs::last_write_time(get_entry_path(key), fs::file_time_type::clock::now(), ignored);
    return std::string(body.substr(key.size()));
  }

  void store(const std::string& key, const std::string& binary) const {
    if (directory_.empty()) return;
    try {
      // Its entries are code that this user will run.
      if (fs::create_directories(directory_ / ".")) fs::permissions(directory_, fs::perms::owner_all);
      const std::string body = key + binary;
      replace_file(get_entry_path(key), make_header(key.size(), body) + body);
      shrink_to(limit_);
    } catch (const fs::filesystem_error& failure) {
      write_log("not caching a program: ", failure.what());
    }
  }

  struct entry {
    fs::path path;
    std::uintmax_t bytes;
    fs::file_time_type last_use;
  };

  // The most recently used first. Other files in the directory are neither counted nor removed.
  std::vector<entry> list_entries() const {
    std::vector<entry> entries;
    std::error_code directory_error, file_error;
    for (const fs::directory_entry& file : fs::directory_iterator(directory_, directory_error)) {
      if (file.path().filename().string().find(suffix) != 16) continue;
      const entry found{file.path(), file.file_size(file_error), file.last_write_time(file_error)};
      if (!file_error) entries.push_back(found);
    }
    std::sort(entries.begin(), entries.end(),
              [](const entry& first, const entry& second) { return first.last_use > second.last_use; });
    return entries;
  }

  // Removes the entries that were least recently used, down to `bytes`. Throws fs::filesystem_error.
  void shrink_to(std::uintmax_t bytes) const {
    std::uintmax_t total_bytes = 0;
    for (const entry& candidate : list_entries()) {
      total_bytes += candidate.bytes;
      if (total_bytes > bytes || bytes == 0) fs::remove(candidate.path);
    }
  }

 private:
  static constexpr const char* suffix = ".gpublas";

  static std::string make_header(size_t key_size, std::string_view body) {
    boost::crc_32_type checksum;
    checksum.process_bytes(body.data(), body.size());
    return format_text("gpublas program ", key_size, ' ', body.size(), ' ', checksum.checksum(), '\n');
  }

  fs::path get_entry_path(const std::string& key) const {
    return directory_ /
           format_text(std::hex, std::setfill('0'), std::setw(16), std::hash<std::string>()(key), suffix);
  }

  fs::path directory_;
  std::uintmax_t limit_;
};

}  // namespace gpublas::detail
