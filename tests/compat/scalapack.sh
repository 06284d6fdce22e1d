#!/bin/sh
# Two MPI ranks on one machine, each with a device of its own. Usage: scalapack.sh EXAMPLE
set -eu
log=$(POCL_DEVICES='pthread pthread' GPUBLAS_OFFLOAD=level3 GPUBLAS_LOG=1 \
  mpirun -np 2 --oversubscribe --allow-run-as-root --mca btl self,vader "$1" 300 64 2>&1) || { echo "$log" | tail -n 40; exit 1; }
for expected in 'rank 0 takes device 0' 'rank 1 takes device 1' 'dgemm .* ran on the device' 'dtrsm .* ran on the device' \
  'pdgemm.* ok' 'pdgesv.* ok'; do
  echo "$log" | grep -m 1 "$expected"
done
