#include "worker_pool.hpp"

#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>

namespace gpublas::compat {
namespace {

// A new thread inherits the signal mask of its creator. Faults must stay deliverable to their thread.
class asynchronous_signal_blocker {
 public:
  asynchronous_signal_blocker() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_mask_);
  }
  asynchronous_signal_blocker(const asynchronous_signal_blocker&) = delete;
  asynchronous_signal_blocker& operator=(const asynchronous_signal_blocker&) = delete;
  ~asynchronous_signal_blocker() { pthread_sigmask(SIG_SETMASK, &saved_mask_, nullptr); }

 private:
  sigset_t saved_mask_{};
};

}  // namespace

worker_pool::worker_pool(size_t thread_count) {
  const asynchronous_signal_blocker blocker;
  threads_ = std::make_unique<boost::asio::thread_pool>(thread_count);
}

worker_pool::~worker_pool() = default;

std::shared_future<void> worker_pool::submit_task(std::function<void()> task) {
  return boost::asio::post(*threads_, std::packaged_task<void()>(std::move(task)));
}

}  // namespace gpublas::compat
