// Updates a tuning file that other threads and processes may be updating too.
#pragma once

#include <boost/interprocess/sync/file_lock.hpp>
#include <mutex>

#include "../../tuning.hpp"

namespace gpublas::detail {

inline std::mutex tuning_file_mutex;

// Under a lock, passes the entries of the file at `path` to `update`, and writes those that it returns.
template <class Update>
void update_tuning_file(const fs::path& path, Update&& update) try {
  const fs::path file = fs::weakly_canonical(fs::absolute(path));  // preserves a symbolic link
  fs::create_directories(file.parent_path());
  const std::string lock_path = file.string() + ".lock";
  // File locks belong to a whole process, which loses them when any of its threads closes the file.
  const std::lock_guard<std::mutex> thread_lock(tuning_file_mutex);
  std::ofstream(lock_path, std::ios::app).close();
  boost::interprocess::file_lock process_mutex(lock_path.c_str());
  const std::lock_guard<boost::interprocess::file_lock> process_lock(process_mutex);
  const tuning current = tuning::load_if_exists(file);
  if (const std::string text = update(current).text(); text != current.text()) replace_file(file, text);
} catch (const fs::filesystem_error& failure) {
  throw_error(errc::invalid_tuning, "tune", "cannot write ", path.string(), ": ", failure.code().message());
} catch (const boost::interprocess::interprocess_exception& failure) {
  throw_error(errc::invalid_tuning, "tune", "cannot write the lock file of ", path.string(), ": ",
              std::string(failure.what()));
}

}  // namespace gpublas::detail
