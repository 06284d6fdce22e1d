#include "driver_isolation.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "elf_object.hpp"

namespace gpublas::compat {
namespace {

// The wrappers run in signal handlers too, where dynamic TLS must not be allocated.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_isolated = false;
constinit std::atomic<bool> are_exit_handlers_discarded{false};

struct exit_handler {
  void (*function)(void*);
  void* argument;
  void* library;  // the __dso_handle of the registering object
};

struct driver_state {
  std::mutex mutex;
  std::map<std::string, const char*, std::less<>> environment;  // null for an unset variable
  std::set<std::string> environment_values;                     // results of getenv stay valid
  std::vector<exit_handler> exit_handlers;
};

driver_state& get_driver_state() {
  static auto* const state = new driver_state;
  return *state;
}

// The function that `Wrapper` replaces.
template <auto Wrapper>
constinit function_address original_function = nullptr;

template <auto Wrapper, class... Arguments>
auto call_original(Arguments... arguments) {
  return reinterpret_cast<decltype(Wrapper)>(original_function<Wrapper>)(arguments...);
}

int wrap_sigaction(int number, const struct sigaction* action, struct sigaction* previous) {
  return call_original<wrap_sigaction>(number, is_isolated ? nullptr : action, previous);
}

// `Variant` distinguishes the BSD function from the System V one.
template <int Variant>
sighandler_t wrap_signal(int number, sighandler_t handler) {
  if (!is_isolated) return call_original<wrap_signal<Variant>>(number, handler);
  struct sigaction current{};
  return sigaction(number, nullptr, &current) == 0 ? current.sa_handler : SIG_ERR;
}

int set_overlay_variable(std::string_view name, const char* value) {
  driver_state& state = get_driver_state();
  const std::scoped_lock lock(state.mutex);
  state.environment[std::string(name)] =
      value != nullptr ? state.environment_values.emplace(value).first->c_str() : nullptr;
  return 0;
}

const char* wrap_getenv(const char* name) {
  if (is_isolated) {
    driver_state& state = get_driver_state();
    const std::scoped_lock lock(state.mutex);
    if (const auto found = state.environment.find(name); found != state.environment.end())
      return found->second;
  }
  return call_original<wrap_getenv>(name);
}

int wrap_setenv(const char* name, const char* value, int overwrite) {
  if (!is_isolated) return call_original<wrap_setenv>(name, value, overwrite);
  return overwrite == 0 && wrap_getenv(name) != nullptr ? 0 : set_overlay_variable(name, value);
}

int wrap_unsetenv(const char* name) {
  return is_isolated ? set_overlay_variable(name, nullptr) : call_original<wrap_unsetenv>(name);
}

int wrap_putenv(char* assignment) {
  if (!is_isolated) return call_original<wrap_putenv>(assignment);
  const std::string_view text = assignment;
  const size_t separator = text.find('=');
  return set_overlay_variable(text.substr(0, separator),
                              separator != std::string_view::npos ? assignment + separator + 1 : nullptr);
}

int wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                        void* argument) {
  if (!is_isolated) return call_original<wrap_pthread_create>(thread, attributes, function, argument);
  using start_routine = std::pair<void* (*)(void*), void*>;
  const auto start_isolated = [](void* data) {
    is_isolated = true;
    const start_routine routine = *std::unique_ptr<start_routine>(static_cast<start_routine*>(data));
    return routine.first(routine.second);
  };
  auto* const routine = new (std::nothrow) start_routine(function, argument);
  if (routine == nullptr) return EAGAIN;
  const int status = call_original<wrap_pthread_create>(thread, attributes, +start_isolated, routine);
  if (status != 0) delete routine;
  return status;
}

int wrap_cxa_atexit(void (*function)(void*), void* argument, void* library) {
  if (!is_isolated) return call_original<wrap_cxa_atexit>(function, argument, library);
  driver_state& state = get_driver_state();
  const std::scoped_lock lock(state.mutex);
  state.exit_handlers.push_back({function, argument, library});
  return 0;
}

// Runs the deferred handlers of `library`, or all of them if it is null. A handler may register others.
void run_exit_handlers(const void* library) {
  while (!are_exit_handlers_discarded) {
    driver_state& state = get_driver_state();
    std::unique_lock lock(state.mutex);
    const auto last =
        std::find_if(state.exit_handlers.rbegin(), state.exit_handlers.rend(),
                     [&](const exit_handler& x) { return library == nullptr || x.library == library; });
    if (last == state.exit_handlers.rend()) return;
    const exit_handler handler = *last;
    state.exit_handlers.erase(std::next(last).base());
    lock.unlock();
    handler.function(handler.argument);
  }
}

// dlclose calls this before it unmaps `library`.
void wrap_cxa_finalize(void* library) {
  if (library != nullptr) run_exit_handlers(library);
  call_original<wrap_cxa_finalize>(library);
}

// The symbol table serves libraries that are loaded later, including their constructors, and lazy binding.
template <auto Wrapper>
void redirect_function(std::span<const elf_object> objects, const char* name) {
  const auto definer =
      std::ranges::find_if(objects, [&](const elf_object& x) { return x.find_function(name) != nullptr; });
  if (definer == objects.end()) return;
  function_address& original = original_function<Wrapper>;
  if (original == nullptr) original = definer->find_function(name);
  const auto wrapper = reinterpret_cast<function_address>(Wrapper);
  definer->redirect_export(name, original, wrapper);
  for (const elf_object& object : objects) object.redirect_imports(original, wrapper);
}

void redirect_functions() {
  get_driver_state();
  visit_loaded_objects([](std::span<const elf_object> objects) {
    redirect_function<wrap_sigaction>(objects, "sigaction");
    redirect_function<wrap_signal<0>>(objects, "signal");
    redirect_function<wrap_signal<1>>(objects, "__sysv_signal");
    redirect_function<wrap_getenv>(objects, "getenv");
    redirect_function<wrap_setenv>(objects, "setenv");
    redirect_function<wrap_unsetenv>(objects, "unsetenv");
    redirect_function<wrap_putenv>(objects, "putenv");
    redirect_function<wrap_pthread_create>(objects, "pthread_create");
    redirect_function<wrap_cxa_atexit>(objects, "__cxa_atexit");
    redirect_function<wrap_cxa_finalize>(objects, "__cxa_finalize");
  });
}

}  // namespace

isolation_scope::isolation_scope() {
  [[maybe_unused]] static const bool is_redirected = (redirect_functions(), true);
  std::fegetenv(&saved_float_environment_);
  std::fesetenv(FE_DFL_ENV);
  is_isolated = true;
}

isolation_scope::~isolation_scope() {
  is_isolated = false;
  std::fesetenv(&saved_float_environment_);
}

bool is_current_thread_isolated() { return is_isolated; }

void run_driver_exit_handlers() { run_exit_handlers(nullptr); }

void discard_driver_exit_handlers() { are_exit_handlers_discarded = true; }

}  // namespace gpublas::compat
