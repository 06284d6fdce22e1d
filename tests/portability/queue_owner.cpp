// A shared library, built with hidden visibility, that opens a default queue of its own.
#include <gpublas/queue.hpp>

extern "C" [[gnu::visibility("default")]] void* get_default_context() {
  static const auto* const q = new gpublas::queue;
  return q->context().get();
}
