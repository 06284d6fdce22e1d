// Reads the dynamic sections of the loaded ELF objects. Unlike dlopen and dlsym, nothing here takes the lock
// that the dynamic loader holds while it runs constructors.
#pragma once

#include <link.h>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace gpublas::compat {

using function_address = void (*)();

class elf_object {
 public:
  explicit elf_object(const dl_phdr_info& info);

  bool contains(const void* address) const;
  // Whether this object satisfies the DT_NEEDED entry `name`.
  bool has_name(std::string_view name) const;
  std::vector<std::string_view> get_dependency_names() const;

  // The default version of the exported function `name`, or null.
  function_address find_function(const char* name) const;

  // Makes future lookups of `name` in this object return `replacement` instead of `original`.
  void redirect_export(const char* name, function_address original, function_address replacement) const;
  // Rewrites the relocated references of this object that are bound to `original`.
  void redirect_imports(function_address original, function_address replacement) const;

 private:
  using symbol = ElfW(Sym);

  // The segment of this type that contains `address`, or null.
  const ElfW(Phdr) * find_segment(ElfW(Word) type, ElfW(Addr) address) const;
  // The value of the first dynamic entry with this tag, or 0.
  ElfW(Xword) get_dynamic_value(ElfW(Sxword) tag) const;
  template <class T>
  const T* get_dynamic_table(ElfW(Sxword) tag) const;
  // The definitions of `name`, one for each symbol version.
  std::vector<const symbol*> find_definitions(const char* name) const;
  void overwrite_word(const ElfW(Addr) * word, ElfW(Addr) value) const;

  ElfW(Addr) load_bias_;
  std::string_view path_;
  std::span<const ElfW(Phdr)> segments_;
  std::span<const ElfW(Dyn)> dynamic_entries_;
};

// Passes the fully relocated objects in load order. None is unmapped before `visitor` returns.
void visit_loaded_objects(const std::function<void(std::span<const elf_object>)>& visitor);

// The number of loaded objects, including those that are not yet relocated.
size_t get_mapped_object_count();

// The number of objects that the process has ever loaded.
unsigned long long get_load_count();

}  // namespace gpublas::compat
