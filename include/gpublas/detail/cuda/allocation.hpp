// Finds the allocation that a user's pointer is in, and checks that a context's kernels can access it.
#pragma once

#include <iterator>
#include <vector>

#include "driver.hpp"

namespace gpublas::detail {

enum class memory_kind { unknown, pinned, device, managed };

struct allocation {
  memory_kind kind = memory_kind::unknown;
  CUdeviceptr start = 0;
  size_t bytes = 0;
  int device = 0;
  CUcontext owner = nullptr;  // null for memory of a pool or a graph, and for mapped virtual memory
};

// Mapped virtual memory counts as the whole range that was reserved for it.
inline allocation query_allocation(const cuda_driver& driver, CUdeviceptr address) {
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_CONTEXT,
                                      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  allocation found;
  unsigned memory_type = 0, is_managed = 0;
  void* values[] = {&memory_type, &is_managed, &found.device, static_cast<void*>(&found.owner),
                    &found.start, &found.bytes};
  driver.get_pointer_attributes(static_cast<unsigned>(std::size(values)), attributes, values, address);
  if (memory_type == CU_MEMORYTYPE_HOST) found.kind = memory_kind::pinned;
  if (memory_type == CU_MEMORYTYPE_DEVICE && found.bytes > 0) found.kind = memory_kind::device;
  if (is_managed != 0) found.kind = memory_kind::managed;
  return found;
}

// A stream-ordered allocation during a capture has no memory until its graph runs, so only that graph knows
// it. A later node may reuse the address of an earlier one.
inline allocation find_graph_allocation(const cuda_driver& driver, CUgraph graph, CUdeviceptr address) {
  size_t count = 0;
  driver.get_graph_nodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) driver.get_graph_nodes(graph, nodes.data(), &count);
  while (count > 0) {
    CUgraphNodeType type{};
    driver.get_node_type(nodes[--count], &type);
    if (type != CU_GRAPH_NODE_TYPE_MEM_ALLOC) continue;
    CUDA_MEM_ALLOC_NODE_PARAMS node{};
    driver.get_allocation_node(nodes[count], &node);
    if (address - node.dptr < node.bytesize && node.poolProps.location.type == CU_MEM_LOCATION_TYPE_DEVICE)
      return {memory_kind::device, node.dptr, node.bytesize, node.poolProps.location.id};
  }
  return {};
}

// `name` is that of the operand in `memory`.
inline void check_accessible(const char* name, const allocation& memory, const context_identity& context) {
  if (memory.kind == memory_kind::managed) return;
  if (memory.kind != memory_kind::device)
    throw stream_error(
        errc::invalid_argument, name, " points to ",
        memory.kind == memory_kind::pinned ? "pinned host memory" : "host memory or to no allocation",
        ", and must point to device memory");
  if (memory.device != context.device)
    throw stream_error(errc::wrong_context, name, " is on CUDA device ", memory.device,
                       ", and the stream is on device ", context.device);
  if (memory.owner != nullptr && memory.owner != context.handle)
    throw stream_error(errc::wrong_context, name, " belongs to another CUDA context than the stream");
}

}  // namespace gpublas::detail
