#include "operand_backup.hpp"

#include <sys/mman.h>

#include <fstream>
#include <limits>
#include <system_error>

namespace gpublas::compat {
namespace {

constexpr index_t huge_page_bytes = index_t{2} << 20;
// Less memory is not worth a system call to check or to release.
constexpr index_t min_managed_bytes = index_t{32} << 20;
constexpr index_t unlimited_bytes = std::numeric_limits<index_t>::max();

// The integer that follows the token `key` in a file, or that starts the file if `key` is empty.
std::optional<index_t> read_integer(const std::string& path, std::string_view key = {}) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string token; token != key && file >> token;) continue;
  index_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

// The minimum over the process's control group and its ancestors, in version 2 of the interface.
index_t get_available_control_group_bytes() {
  std::ifstream groups("/proc/self/cgroup");
  std::string line;
  while (std::getline(groups, line) && !line.starts_with("0::/")) continue;
  index_t bytes = unlimited_bytes;
  for (size_t end = line.size(); end != std::string::npos && end >= 3; end = line.rfind('/', end - 1)) {
    const std::string directory = "/sys/fs/cgroup" + line.substr(3, end - 3);
    if (const auto limit = read_integer(directory + "/memory.max"))
      bytes = std::min(bytes, *limit - read_integer(directory + "/memory.stat", "anon").value_or(0));
  }
  return bytes;
}

// Only driver tasks call it. The contents are lost if the capacity has to grow.
std::span<std::byte> reserve_backup_memory(index_t bytes) {
  static constinit std::span<std::byte> mapping;
  const size_t size = round_up(bytes, huge_page_bytes);
  if (size > mapping.size()) {
    if (!mapping.empty()) munmap(mapping.data(), mapping.size());
    mapping = {};
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
      throw std::system_error(errno, std::generic_category(), "mmap of the operands' backup failed");
    madvise(start, size, MADV_HUGEPAGE);
    madvise(start, size, MADV_DONTFORK);
    mapping = {static_cast<std::byte*>(start), size};
  }
  return mapping.first(size);
}

index_t get_total_bytes(const std::vector<block>& blocks) {
  index_t bytes = 0;
  for (const block& x : blocks) bytes += x.get_device_bytes();
  return bytes;
}

// Calls copy(block, its address in `memory`) for each block.
template <class Copy>
void for_each_block(const std::vector<block>& blocks, std::byte* memory, Copy&& copy) {
  for (const block& x : blocks) copy(x, std::exchange(memory, memory + x.get_device_bytes()));
}

}  // namespace

bool has_memory_for_backup(const std::vector<block>& blocks) {
  const index_t bytes = get_total_bytes(blocks);
  if (bytes < min_managed_bytes) return true;
  const index_t available_kibibytes =
      read_integer("/proc/meminfo", "MemAvailable:").value_or(unlimited_bytes);
  return 2 * bytes / 1024 <= available_kibibytes && 2 * bytes <= get_available_control_group_bytes();
}

operand_backup::operand_backup(offload_device& device, std::vector<block> blocks)
    : device_(device), blocks_(std::move(blocks)), memory_(reserve_backup_memory(get_total_bytes(blocks_))) {
  copy_ = device.submit_download(0, [this] {
    for_each_block(blocks_, memory_.data(),
                   [&](const block& x, std::byte* copy) { device_.save_block(x, copy); });
  });
}

operand_backup::~operand_backup() {
  copy_.wait();
  if (std::ssize(memory_) >= min_managed_bytes) madvise(memory_.data(), memory_.size(), MADV_FREE);
}

void operand_backup::download_or_restore(const transfer_list& outputs) {
  copy_.get();
  try {
    device_.download_blocks(outputs);
  } catch (...) {
    for_each_block(blocks_, memory_.data(),
                   [&](const block& x, std::byte* copy) { device_.commit_block(x, copy); });
    throw;
  }
}

}  // namespace gpublas::compat
