// The C API of libgpublas. It needs C99, and no OpenCL or CUDA header.
#pragma once

#include "c/queue.h"
#include "c/routines.h"
#include "c/views.h"
#include "version.h"
