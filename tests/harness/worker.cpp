#include "worker.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace test {
namespace {

constexpr int worker_socket = 3;  // the file descriptor in the worker

template <class Result>
Result check_system_call(Result result, const char* function) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), function);
  return result;
}

// These two return false if the peer has closed the connection.
template <class Message>
bool send_message(int socket, Message message) {
  return TEMP_FAILURE_RETRY(send(socket, &message, sizeof message, MSG_NOSIGNAL)) == sizeof message;
}
template <class Message>
bool receive_message(int socket, Message& message) {
  return TEMP_FAILURE_RETRY(recv(socket, &message, sizeof message, MSG_WAITALL)) == sizeof message;
}

}  // namespace

void serve_cases(const argument_list& arguments) {
  check_system_call(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
  check_system_call(fcntl(worker_socket, F_SETFD, FD_CLOEXEC), "fcntl");
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // a crash must not lose output
  for (unsigned index = 0; receive_message(worker_socket, index);)
    send_message(worker_socket, run_case(arguments, index));
}

worker_process::worker_process(argument_list arguments)
    : output_file_(check_system_call(memfd_create("worker output", MFD_CLOEXEC), "memfd_create")) {
  check_system_call(fcntl(output_file_, F_SETFL, O_APPEND), "fcntl");
  std::array<int, 2> sockets{};
  check_system_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()), "socketpair");
  socket_ = sockets[0];

  arguments.emplace_back(worker_option);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output_file_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_file_, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, sockets[1], worker_socket);
  const int error = posix_spawn(&process_id_, "/proc/self/exe", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "posix_spawn");
}

worker_process::~worker_process() {
  close(socket_);
  close(output_file_);
}

std::optional<case_status> worker_process::run_case(unsigned index) const {
  case_status status{};
  if (send_message(socket_, index) && receive_message(socket_, status)) return status;
  return std::nullopt;
}

std::optional<std::string> worker_process::wait_for_exit() const {
  shutdown(socket_, SHUT_WR);
  int status = 0;
  check_system_call(TEMP_FAILURE_RETRY(waitpid(process_id_, &status, 0)), "waitpid");
  if (WIFSIGNALED(status)) return "was terminated by signal " + std::to_string(WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return "exited with status " + std::to_string(WEXITSTATUS(status));
  return std::nullopt;
}

std::string worker_process::read_output() {
  std::string output;
  std::array<char, 4096> block{};
  while (const ssize_t size =
             check_system_call(pread(output_file_, block.data(), block.size(), output_offset_), "pread")) {
    output.append(block.data(), size);
    output_offset_ += size;
  }
  return output;
}

}  // namespace test
