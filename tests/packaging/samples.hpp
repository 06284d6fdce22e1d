// The names that the manual's samples take for granted.
#pragma once

#include <boost/compute/container/vector.hpp>
#include <gpublas/gpublas.hpp>
#include <iostream>

namespace gb = gpublas;
namespace bc = boost::compute;

extern gb::queue q, other;
extern gb::matrix_view<float> A, B, C, L;
extern gb::vector_view<float> x, y, bias;
extern bc::vector<float> data, weights, input, output;
extern bc::vector<gb::index_t> info, pivots;
extern cl_command_queue raw_queue;
extern cl_mem a, b, c;
extern gb::index_t m, n, k, lda, ldb, ldc, count, channels, filters;
extern float alpha, beta;
extern std::vector<float> alphas;
extern std::vector<gb::index_t> offsets;
