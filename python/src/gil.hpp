// Releases the GIL for a scope.
#pragma once

#include <Python.h>
#include <unistd.h>

namespace gpublas::python {

class gil_release {
 public:
  gil_release() = default;
  gil_release(const gil_release&) = delete;
  gil_release& operator=(const gil_release&) = delete;

  // Before Python 3.14, a daemon thread that requests the GIL during shutdown is ended by unwinding, which
  // would abort the process. It blocks instead, as in later versions.
  ~gil_release() {
    try {
      PyEval_RestoreThread(thread_state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_state_ = PyEval_SaveThread();
};

}  // namespace gpublas::python
