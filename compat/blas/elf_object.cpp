#include "elf_object.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <system_error>

// NOLINTBEGIN(performance-no-int-to-ptr): ELF stores addresses as integers
namespace gpublas::compat {
namespace {

constexpr ElfW(Versym) non_default_version_bit = 0x8000;

template <class Callback>
void iterate_program_headers(Callback callback) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* data) { return (*static_cast<Callback*>(data))(*info) ? 0 : 1; },
      &callback);
}

// The loader lists an object once it is mapped, but registers it for unwinding only after relocation.
bool is_relocated(const dl_phdr_info& info) {
  const std::span segments(info.dlpi_phdr, info.dlpi_phnum);
  const auto dynamic = std::ranges::find(segments, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  dl_find_object found;
  return dynamic != segments.end() &&
         _dl_find_object(reinterpret_cast<void*>(info.dlpi_addr + dynamic->p_vaddr), &found) == 0;
}

// The indices of the symbols in the hash chain of `name`, in a DT_GNU_HASH table.
std::vector<uint32_t> get_gnu_hash_chain(const uint32_t* table, std::string_view name) {
  uint32_t hash = 5381;
  for (const unsigned char character : name) hash = hash * 33 + character;
  const uint32_t bucket_count = table[0], first_hashed_index = table[1], bloom_word_count = table[2];
  const uint32_t* buckets = table + 4 + bloom_word_count * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
  const uint32_t* hashes = buckets + bucket_count;
  std::vector<uint32_t> indices;
  for (uint32_t index = bucket_count == 0 ? 0 : buckets[hash % bucket_count]; index != STN_UNDEF; ++index) {
    const uint32_t entry = hashes[index - first_hashed_index];  // its lowest bit ends the chain
    if ((entry | 1) == (hash | 1)) indices.push_back(index);
    if ((entry & 1) != 0) break;
  }
  return indices;
}

// The same in a DT_HASH table.
std::vector<uint32_t> get_sysv_hash_chain(const uint32_t* table, std::string_view name) {
  uint32_t hash = 0;
  for (const unsigned char character : name) {
    hash = (hash << 4) + character;
    hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
  }
  const uint32_t *buckets = table + 2, *next = buckets + table[0];
  std::vector<uint32_t> indices;
  for (uint32_t index = buckets[hash % table[0]]; index != STN_UNDEF; index = next[index])
    indices.push_back(index);
  return indices;
}

}  // namespace

elf_object::elf_object(const dl_phdr_info& info)
    : load_bias_(info.dlpi_addr), path_(info.dlpi_name), segments_(info.dlpi_phdr, info.dlpi_phnum) {
  for (const ElfW(Phdr) & segment : segments_) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entries = reinterpret_cast<const ElfW(Dyn)*>(load_bias_ + segment.p_vaddr);
    size_t count = 0;
    while (entries[count].d_tag != DT_NULL) ++count;
    dynamic_entries_ = {entries, count};
  }
}

const ElfW(Phdr) * elf_object::find_segment(ElfW(Word) type, ElfW(Addr) address) const {
  for (const ElfW(Phdr) & segment : segments_)
    if (segment.p_type == type && address - load_bias_ - segment.p_vaddr < segment.p_memsz) return &segment;
  return nullptr;
}

bool elf_object::contains(const void* address) const {
  return find_segment(PT_LOAD, reinterpret_cast<ElfW(Addr)>(address)) != nullptr;
}

ElfW(Xword) elf_object::get_dynamic_value(ElfW(Sxword) tag) const {
  const auto entry = std::ranges::find(dynamic_entries_, tag, &ElfW(Dyn)::d_tag);
  return entry != dynamic_entries_.end() ? entry->d_un.d_val : 0;
}

// The loader adds the load bias in place, unless the dynamic section is read-only.
template <class T>
const T* elf_object::get_dynamic_table(ElfW(Sxword) tag) const {
  const ElfW(Addr) value = get_dynamic_value(tag);
  if (value == 0) return nullptr;
  return reinterpret_cast<const T*>(find_segment(PT_LOAD, value) != nullptr ? value : load_bias_ + value);
}

bool elf_object::has_name(std::string_view name) const {
  const ElfW(Xword) soname = get_dynamic_value(DT_SONAME);
  return name == path_ || name == path_.substr(path_.rfind('/') + 1) ||
         (soname != 0 && name == get_dynamic_table<char>(DT_STRTAB) + soname);
}

std::vector<std::string_view> elf_object::get_dependency_names() const {
  const char* strings = get_dynamic_table<char>(DT_STRTAB);
  std::vector<std::string_view> names;
  for (const ElfW(Dyn) & entry : dynamic_entries_)
    if (entry.d_tag == DT_NEEDED) names.emplace_back(strings + entry.d_un.d_val);
  return names;
}

std::vector<const elf_object::symbol*> elf_object::find_definitions(const char* name) const {
  std::vector<uint32_t> indices;
  if (const auto* gnu_table = get_dynamic_table<uint32_t>(DT_GNU_HASH)) {
    indices = get_gnu_hash_chain(gnu_table, name);
  } else if (const auto* sysv_table = get_dynamic_table<uint32_t>(DT_HASH)) {
    indices = get_sysv_hash_chain(sysv_table, name);
  }
  std::vector<const symbol*> definitions;
  for (const uint32_t index : indices) {
    const symbol* candidate = get_dynamic_table<symbol>(DT_SYMTAB) + index;
    if (candidate->st_shndx != SHN_UNDEF &&
        std::string_view(name) == get_dynamic_table<char>(DT_STRTAB) + candidate->st_name)
      definitions.push_back(candidate);
  }
  return definitions;
}

function_address elf_object::find_function(const char* name) const {
  for (const symbol* definition : find_definitions(name)) {
    const auto* versions = get_dynamic_table<ElfW(Versym)>(DT_VERSYM);
    const ptrdiff_t index = definition - get_dynamic_table<symbol>(DT_SYMTAB);
    if (versions != nullptr && (versions[index] & non_default_version_bit) != 0) continue;
    const ElfW(Addr) address = load_bias_ + definition->st_value;
    if (ELF64_ST_TYPE(definition->st_info) != STT_GNU_IFUNC)
      return reinterpret_cast<function_address>(address);
    return reinterpret_cast<function_address (*)(unsigned long)>(address)(getauxval(AT_HWCAP));
  }
  return nullptr;
}

void elf_object::overwrite_word(const ElfW(Addr) * word, ElfW(Addr) value) const {
  const auto address = reinterpret_cast<ElfW(Addr)>(word);
  const auto page_size = static_cast<ElfW(Addr)>(sysconf(_SC_PAGESIZE));
  const ElfW(Addr) page_offset = address % page_size;
  const ElfW(Word) flags = find_segment(PT_LOAD, address)->p_flags;
  // The loader leaves a partial last page of the RELRO segment writable.
  const bool is_read_only =
      (flags & PF_W) == 0 || find_segment(PT_GNU_RELRO, address - page_offset + page_size - 1) != nullptr;
  const auto protect_page = [&](int write_permission) {
    const int protection = PROT_READ | write_permission | ((flags & PF_X) != 0 ? PROT_EXEC : 0);
    if (is_read_only && mprotect(reinterpret_cast<void*>(address - page_offset), page_size, protection) != 0)
      throw std::system_error(errno, std::generic_category(), "mprotect of a dynamic linking table failed");
  };
  protect_page(PROT_WRITE);
  std::atomic_ref(*const_cast<ElfW(Addr)*>(word)).store(value);
  protect_page(PROT_NONE);
}

void elf_object::redirect_export(const char* name, function_address original,
                                 function_address replacement) const {
  for (const symbol* definition : find_definitions(name))
    if (load_bias_ + definition->st_value == reinterpret_cast<ElfW(Addr)>(original))
      overwrite_word(&definition->st_value, reinterpret_cast<ElfW(Addr)>(replacement) - load_bias_);
}

void elf_object::redirect_imports(function_address original, function_address replacement) const {
  for (const auto& [table_tag, size_tag] :
       {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    std::span relocations(get_dynamic_table<ElfW(Rela)>(table_tag),
                          get_dynamic_value(size_tag) / sizeof(ElfW(Rela)));
    // The relative relocations come first, and name no symbol.
    if (table_tag == DT_RELA) relocations = relocations.subspan(get_dynamic_value(DT_RELACOUNT));
    for (const ElfW(Rela) & relocation : relocations) {
      const symbol& target = get_dynamic_table<symbol>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
      if (ELF64_R_SYM(relocation.r_info) == STN_UNDEF || target.st_shndx != SHN_UNDEF ||
          relocation.r_offset % sizeof(ElfW(Addr)) != 0)
        continue;
      const auto* slot = reinterpret_cast<const ElfW(Addr)*>(load_bias_ + relocation.r_offset);
      if (*slot == reinterpret_cast<ElfW(Addr)>(original))
        overwrite_word(slot, reinterpret_cast<ElfW(Addr)>(replacement));
    }
  }
}

// The outer iteration holds the recursive lock that dlclose needs to unmap an object.
void visit_loaded_objects(const std::function<void(std::span<const elf_object>)>& visitor) {
  iterate_program_headers([&](const dl_phdr_info&) {
    std::vector<elf_object> objects;
    iterate_program_headers([&](const dl_phdr_info& info) {
      if (is_relocated(info)) objects.emplace_back(info);
      return true;
    });
    visitor(objects);
    return false;
  });
}

size_t get_mapped_object_count() {
  size_t count = 0;
  iterate_program_headers([&](const dl_phdr_info&) {
    ++count;
    return true;
  });
  return count;
}

unsigned long long get_load_count() {
  unsigned long long count = 0;
  iterate_program_headers([&](const dl_phdr_info& info) {
    count = info.dlpi_adds;
    return false;
  });
  return count;
}

}  // namespace gpublas::compat
// NOLINTEND(performance-no-int-to-ptr)
