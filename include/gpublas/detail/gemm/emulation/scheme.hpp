// An emulation scheme computes a product of wide elements from tensor-core products of 16-bit terms.
// Each scheme is one constant of this type, listed in mainloop/tensor.hpp, and its kernel files.
#pragma once

#include <string_view>

#include "../descriptor.hpp"

namespace gpublas::detail {

struct emulation_scheme {
  const char* label;  // in describe_plan()
  // Whether the scheme takes the descriptor's types, meets its accuracy bound, and suits the device.
  bool (*can_implement)(const device_properties&, const gemm_descriptor&);
  int tile_k_reals;             // the k extent of a block, in real components
  int terms_per_real;           // the 16-bit terms into which each real component is split
  int mma_count;                // the products of terms for each product of reals
  int accumulator_copies;       // the registers for each real accumulator
  int metadata_bytes;           // for each stage in local memory, and each presplit subtile in the workspace
  double self_test_tolerance;   // relative to the sum of the products' magnitudes
  const char* mma_type;         // of the terms, as PTX spells it
  std::string_view terms_file;  // the scalar arithmetic
  std::string_view accumulation_file;  // accumulate_work_tile()
  // Only a guarded scheme has these: see guard.hpp. It always presplits both inputs.
  const emulation_scheme* fallback = nullptr;  // computes what the guard rejects
  std::string_view presplit_file = {};         // the kernels gemm_measure_rows and gemm_presplit
};

}  // namespace gpublas::detail
