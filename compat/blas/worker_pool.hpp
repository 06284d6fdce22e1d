// Threads that run tasks in submission order, and never receive the program's asynchronous signals.
#pragma once

#include <functional>
#include <future>
#include <memory>

namespace boost::asio {
class thread_pool;
}

namespace gpublas::compat {

class worker_pool {
 public:
  explicit worker_pool(size_t thread_count = 1);
  ~worker_pool();

  std::shared_future<void> submit_task(std::function<void()> task);

 private:
  std::unique_ptr<boost::asio::thread_pool> threads_;
};

}  // namespace gpublas::compat
