// Drivers call dlopen, so waiting for one deadlocks if a shared library's constructor is waiting for the
// caller.
#pragma once

#include <chrono>

namespace gpublas::compat {

// A constructor that holds the lock for this long is assumed to be waiting for the calling thread.
inline constexpr std::chrono::milliseconds loader_lock_timeout{2000};

// Whether another thread could take the dynamic loader's lock within `timeout` of the first attempt. It
// returns at once if no object has been loaded since the lock was last available.
bool wait_for_loader_lock(std::chrono::milliseconds timeout);

// Whether the calling thread is running a constructor under dlopen. It blocks while another thread has the
// lock.
bool owns_loader_lock();

}  // namespace gpublas::compat
