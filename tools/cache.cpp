// gpublas cache [clear]
#include <gpublas/detail/runtime/disk_cache.hpp>
#include <iostream>

#include "commands.hpp"

int tool::show_cache(bool should_clear) {
  const gb::detail::disk_cache cache;
  if (should_clear) cache.shrink_to(0);
  const auto entries = cache.list_entries();
  std::uintmax_t total_bytes = 0;
  for (const auto& entry : entries) total_bytes += entry.bytes;
  std::cout << "directory " << format_path(cache.get_directory()) << "\nprograms  " << entries.size()
            << "\nsize      " << total_bytes / 1024 << " KiB of at most " << cache.get_limit() / 1024 << '\n';
  return 0;
}
