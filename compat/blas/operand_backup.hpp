// A factorization overwrites its input, so a download that fails part-way would leave nothing for the host to
// start from. A copy of the operands, which is made while the device computes, restores them.
#pragma once

#include "device.hpp"

namespace gpublas::compat {

// Whether the process can allocate twice the size of `blocks`, within the limits of the machine and of its
// control groups.
bool has_memory_for_backup(const std::vector<block>& blocks);

// At most one exists at a time. Its memory is kept for the next one, but the kernel may reclaim it meanwhile.
class operand_backup {
 public:
  // Starts to copy `blocks` on other threads.
  operand_backup(offload_device& device, std::vector<block> blocks);
  operand_backup(const operand_backup&) = delete;
  operand_backup& operator=(const operand_backup&) = delete;
  ~operand_backup();

  // Downloads `outputs`. If that throws, the blocks of the backup have their original contents.
  void download_or_restore(const transfer_list& outputs);

 private:
  offload_device& device_;
  std::vector<block> blocks_;
  std::span<std::byte> memory_;
  std::shared_future<void> copy_;
};

}  // namespace gpublas::compat
