#!/bin/sh
# A drop-in must define every symbol that the reference library does, except helpers that no header declares.
# Usage: symbols.sh LIBRARY REFERENCE-LIBRARY PATTERN [EXTENSION...], where each EXTENSION is a further symbol.
set -eu
library=$1
reference=$2
pattern=$3
shift 3
list_symbols() { nm -DC --defined-only "$1" | cut -c 20- | grep -E "$2" | grep -vE 'sub_$|TunerAPI' | sort -u; }
actual=$(list_symbols "$library" "$pattern")
expected=$({ list_symbols "$reference" "$pattern"; printf '%s\n' "$@"; } | grep . | sort -u)
[ "$actual" = "$expected" ] || { printf '%s\n' "$actual" "$expected" | sort | uniq -u; exit 1; }
echo "$(echo "$actual" | wc -l) functions"
# No internal symbol may be exported.
[ -z "$(list_symbols "$library" 'gpublas|boost')" ]
