#include "host.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>

namespace gpublas::compat {
namespace {

using object_list = std::span<const elf_object>;

// Each returns objects.size() if there is no such object.
size_t find_object_index(object_list objects, std::string_view name) {
  return std::ranges::find_if(objects, [&](const elf_object& x) { return x.has_name(name); }) -
         objects.begin();
}
size_t find_object_index(object_list objects, const void* address) {
  return std::ranges::find_if(objects, [&](const elf_object& x) { return x.contains(address); }) -
         objects.begin();
}

// A load group is the program or a dlopen's argument, and the objects that were loaded with it. They are
// contiguous in load order.
size_t get_load_group_end(object_list objects, size_t root) {
  size_t end = root + 1;
  for (size_t i = root; i < end; ++i)
    for (const std::string_view name : objects[i].get_dependency_names())
      if (const size_t index = find_object_index(objects, name); index < objects.size())
        end = std::max(end, index + 1);
  return end;
}

// The local scope of the object at `index`: its load group's root and that root's dependencies, breadth
// first.
std::vector<size_t> get_local_scope(object_list objects, size_t index) {
  size_t root = 0;
  for (size_t end = 0; (end = get_load_group_end(objects, root)) <= index;) root = end;
  std::vector<size_t> scope{root};
  for (size_t i = 0; i < scope.size(); ++i)
    for (const std::string_view name : objects[scope[i]].get_dependency_names())
      if (const size_t dependency = find_object_index(objects, name);
          dependency < objects.size() && std::ranges::count(scope, dependency) == 0)
        scope.push_back(dependency);
  return scope;
}

struct definition {
  function_address address = nullptr;
  bool is_permanent = false;
};

// Searches as the loader would, and then all remaining libraries. Libraries that precede this one in a scope
// come last, since they interpose on it.
definition find_definition(object_list objects, const char* name, const void* caller) {
  const size_t own_index = find_object_index(objects, reinterpret_cast<const void*>(&find_definition));
  const size_t initial_count = get_load_group_end(objects, 0);
  for (size_t i = own_index < initial_count ? own_index + 1 : 1; i < initial_count; ++i)
    if (const function_address address = objects[i].find_function(name)) return {address, true};

  std::vector<size_t> scope;
  if (const size_t index = find_object_index(objects, caller);
      index >= initial_count && index < objects.size())
    scope = get_local_scope(objects, index);
  if (const auto own = std::ranges::find(scope, own_index); own != scope.end() && own_index >= initial_count)
    scope.erase(scope.begin(), own);
  std::erase_if(scope, [&](size_t i) { return i < initial_count; });
  for (size_t i = initial_count; i < objects.size(); ++i) scope.push_back(i);
  for (size_t i = 1; i < initial_count; ++i) scope.push_back(i);
  for (const size_t i : scope)
    if (const function_address address = i != own_index ? objects[i].find_function(name) : nullptr)
      return {address, false};
  return {};
}

}  // namespace

object_identity::object_identity(const void* address) {
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return;
  start_ = found.dlfo_map_start;
  end_ = found.dlfo_map_end;
  path_ = found.dlfo_link_map->l_name;
}

// Generated code is in no object, and all of it has one identity.
bool object_identity::matches(const void* address) const {
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return start_ == nullptr;
  return start_ == found.dlfo_map_start && end_ == found.dlfo_map_end &&
         std::strcmp(path_.c_str(), found.dlfo_link_map->l_name) == 0;
}

const host_binding* host_symbol::find_binding(const void* caller) {
  for (const host_binding* binding = bindings_.load(std::memory_order_acquire); binding != nullptr;
       binding = binding->next)
    if (binding->is_permanent || (binding->caller.matches(caller) &&
                                  binding->library.matches(reinterpret_cast<const void*>(binding->address))))
      return binding;
  return add_binding(caller);
}

const host_binding* host_symbol::add_binding(const void* caller) {
  if (undefined_at_load_count_ == get_load_count()) return nullptr;
  host_binding* binding = nullptr;
  visit_loaded_objects([&](object_list objects) {
    const auto [address, is_permanent] = find_definition(objects, name, caller);
    if (address != nullptr) {
      binding = new host_binding{address, is_permanent, object_identity(caller),
                                 object_identity(reinterpret_cast<const void*>(address))};
    } else if (objects.size() == get_mapped_object_count()) {  // no dlopen is still relocating
      undefined_at_load_count_ = get_load_count();
    }
  });
  while (binding != nullptr && !bindings_.compare_exchange_weak(binding->next, binding)) continue;
  return binding;
}

function_address find_function_in_library(function_address sibling, const char* name) {
  function_address address = nullptr;
  visit_loaded_objects([&](object_list objects) {
    if (const size_t index = find_object_index(objects, reinterpret_cast<const void*>(sibling));
        index < objects.size())
      address = objects[index].find_function(name);
  });
  return address;
}

function_address find_sibling_function(function_address sibling, const char* name) {
  function_address address = find_function_in_library(sibling, name);
  if (address != nullptr) return address;
  visit_loaded_objects([&](object_list objects) {
    address = find_definition(objects, name, reinterpret_cast<const void*>(sibling)).address;
  });
  return address;
}

const host_binding* find_host_blas(const void* caller) {
  static constinit host_symbol fortran_gemm("dgemm_"), cblas_gemm("cblas_dgemm");
  const host_binding* binding = fortran_gemm.find_binding(caller);
  return binding != nullptr ? binding : cblas_gemm.find_binding(caller);
}

}  // namespace gpublas::compat
