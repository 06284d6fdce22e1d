#!/bin/sh
# Reads Meson's JSON test logs on standard input, and prints "N passed, N failed, N skipped". A test whose output
# ends with such a line contributes those counts, and any other test counts once. Fails if a test failed or none ran.
set -eu
jq -rs '
  def count_cases:
    (.stdout // "" | capture("(^|\n)(?<passed>[0-9]+) passed, (?<failed>[0-9]+) failed, (?<skipped>[0-9]+) skipped\n\\z")
      | map_values(tonumber))
    // {passed: (if .result == "OK" then 1 else 0 end), failed: 0, skipped: (if .result == "SKIP" then 1 else 0 end)};
  def count_results:
    (.result == "OK" or .result == "SKIP") as $succeeded
    | count_cases | if $succeeded then . else .failed = ([.failed, 1] | max) end;
  (.[].stdout // "" | split("\n")[] | select(startswith("skipping "))),
  (map(count_results) | "\(map(.passed) | add // 0) passed, \(map(.failed) | add // 0) failed, \(map(.skipped) | add // 0) skipped")
' | awk '{ print } END { exit !($3 == 0 && $1 + $5 > 0) }'
