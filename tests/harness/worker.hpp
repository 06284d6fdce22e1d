// Worker processes. Each is a new execution of this program, since OpenCL does not survive fork.
#pragma once

#include <sys/types.h>

#include <optional>

#include "cases.hpp"

namespace test {

inline constexpr const char* worker_option = "--worker";

// The worker's side: runs the cases whose indices the parent sends, until the parent closes the connection.
void serve_cases(const argument_list& arguments);

// The parent's side of one worker. It must stay on the thread that made it.
class worker_process {
 public:
  explicit worker_process(argument_list arguments);
  worker_process(const worker_process&) = delete;
  worker_process& operator=(const worker_process&) = delete;
  ~worker_process();

  // Returns nothing if the process ended during the case.
  std::optional<case_status> run_case(unsigned index) const;

  // Waits for the process to end. Returns a description of the failure, or nothing for exit status 0.
  std::optional<std::string> wait_for_exit() const;

  // What the process has written to standard output and standard error since the last call.
  std::string read_output();

 private:
  pid_t process_id_ = 0;
  int socket_ = -1, output_file_ = -1;
  off_t output_offset_ = 0;
};

}  // namespace test
