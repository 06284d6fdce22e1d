#!/bin/sh
# Runs a program that was built with sanitizers, and suppresses leak reports from the uninstrumented driver.
set -eu
suppressions=$(mktemp)
trap 'rm "$suppressions"' EXIT
printf 'leak:%s\n' libpocl libLLVM libclang-cpp >"$suppressions"
export LSAN_OPTIONS="suppressions=$suppressions:print_suppressions=0" UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
# LLVM replaces the signal stack that AddressSanitizer would free.
export ASAN_OPTIONS=use_sigaltstack=0
"$@"
