#include "factorization_cases.hpp"

#include <regex>
#include <stdexcept>

namespace bench {
namespace {

using enum factorization_routine;

constexpr const char* suite_names[] = {"factor-large", "factor-medium", "factor-tall", "factor-batched"};

// On a GPU, 100,000 entries of order 16 and about 2,000 of order 256.
index_t get_batch_count(index_t order, bool is_cpu) {
  return (is_cpu ? 2 : 100) * std::llround(1000 * std::pow(16.0 / static_cast<double>(order), 1.4));
}

std::vector<factorization_case> make_suite_cases(const std::string& suite, factorization_routine routine,
                                                 precision type, bool is_cpu) {
  std::vector<factorization_case> cases;
  if (suite == "factor-large") {
    const index_t order = is_cpu ? 2000 : detail::is_complex(type) ? 8192 : 16384;
    cases.push_back({routine, type, order, order});
  }
  if (suite == "factor-medium")
    for (const index_t order : {512, 1000, 2048, 3000, 4096})
      cases.push_back({routine, type, is_cpu ? order / 4 : order, is_cpu ? order / 4 : order});
  if (suite == "factor-tall" && routine == geqrf)
    cases.push_back({routine, type, is_cpu ? 16384 : 262144, 256});
  if (suite == "factor-batched")
    for (const index_t order : {4, 8, 16, 24, 32, 64, 100, 128, 256})
      cases.push_back({routine, type, order, order, get_batch_count(order, is_cpu)});
  return cases;
}

std::vector<factorization_case> parse_named_case(const std::string& name, precision type) {
  static const std::regex pattern(
      R"((getrf|geqrf|potrf|potrf-upper)=([1-9]\d{0,6})(?:x([1-9]\d{0,6})(?:x([1-9]\d{0,6}))?)?)");
  std::smatch match;
  if (!std::regex_match(name, match, pattern)) return {};
  const auto get_size = [&](int index, index_t default_size) {
    return match[index].matched ? index_t{std::stoll(match[index])} : default_size;
  };
  const factorization_routine routine = match[1] == "getrf" ? getrf : match[1] == "geqrf" ? geqrf : potrf;
  const index_t m = get_size(2, 0), n = get_size(3, m);
  if (routine == potrf && m != n) throw std::invalid_argument("the matrix of " + name + " is not square");
  return {{routine, type, m, n, get_size(4, 1), match[1] == "potrf-upper"}};
}

}  // namespace

double factorization_case::get_work() const {
  const auto shorter = static_cast<double>(std::min(m, n)), longer = static_cast<double>(std::max(m, n));
  const double lu_flops = shorter * shorter * (longer - shorter / 3);
  return lu_flops *
         (routine == geqrf   ? 2
          : routine == potrf ? 0.5
                             : 1) *
         (detail::is_complex(type) ? 4 : 1) * static_cast<double>(batch_count);
}

std::string factorization_case::get_name() const {
  return detail::format_text(get_routine_name(), is_upper ? "-upper " : " ", m, 'x', n,
                             batch_count > 1 ? "x" + std::to_string(batch_count) : "");
}

std::vector<factorization_group> make_factorization_groups(const std::string& suite, precision type,
                                                           const case_options& options) {
  if (auto cases = parse_named_case(suite, type); !cases.empty()) return {{suite, std::move(cases)}};
  std::vector<factorization_group> groups;
  for (const std::string name : suite_names)
    for (const factorization_routine routine : {getrf, geqrf, potrf})
      if (auto cases = make_suite_cases(name, routine, type, options.is_cpu);
          !cases.empty() && (suite == name || suite == "factorizations"))
        groups.push_back({name + ' ' + cases.front().get_routine_name(), std::move(cases)});
  return groups;
}

}  // namespace bench
