// What captured launches need for as long as their graph, or any copy or instance of it, exists.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "memory.hpp"
#include "module_cache.hpp"

namespace gpublas::detail {

// Those of one stream in one capture. Other streams' launches may run beside them, and have their own.
struct graph_resources {
  std::shared_ptr<module_cache> modules;
  scratch_buffers scratch;
  std::vector<device_memory> outgrown_buffers;   // earlier launches still use them
  std::list<std::vector<unsigned char>> tables;  // each replay copies them to the device
  index_t allocated_bytes = 0;                   // of workspaces and tables
};

// The driver reports the end of a graph in a callback that may not call CUDA. So the callback only marks the
// resources, and a later call frees them.
class graph_registry {
 public:
  static graph_registry& get_instance() {
    static auto* const instance = new graph_registry;  // graphs may outlive static destructors
    return *instance;
  }

  // New resources, which last at least as long as `graph`.
  std::shared_ptr<graph_resources> attach_resources(CUgraph graph) {
    const cuda_driver& driver = get_cuda_driver();
    std::list<entry> added(1);
    const std::shared_ptr<graph_resources> resources = added.front().resources;
    CUuserObject object = nullptr;
    driver.create_user_object(&object, &added.front(), &mark_unused, 1U, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      entries_.splice(entries_.end(), added);
    }
    const CUresult result =
        driver.retain_user_object.call_unchecked(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (result != CUDA_SUCCESS) driver.release_user_object.call_unchecked(object, 1);
    driver.retain_user_object.check_result(result);
    return resources;
  }

  void free_unused_resources() {
    if (!has_unused_resources_ || !has_unused_resources_.exchange(false)) return;
    std::list<entry> unused;  // destroyed without the lock
    const std::lock_guard<std::mutex> lock(mutex_);
    for (auto it = entries_.begin(); it != entries_.end();)
      if (const auto current = it++; current->is_unused) unused.splice(unused.end(), entries_, current);
  }

 private:
  struct entry {
    std::shared_ptr<graph_resources> resources = std::make_shared<graph_resources>();
    std::atomic<bool> is_unused{false};
  };

  static void CUDA_CB mark_unused(void* pointer) {
    static_cast<entry*>(pointer)->is_unused = true;
    get_instance().has_unused_resources_ = true;
  }

  std::mutex mutex_;
  std::list<entry> entries_;
  std::atomic<bool> has_unused_resources_{false};
};

}  // namespace gpublas::detail
