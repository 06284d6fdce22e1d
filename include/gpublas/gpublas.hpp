// gpublas: a header-only BLAS for OpenCL devices.
#pragma once

// Without NOMINMAX, <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include "diagnostics.hpp"
#include "epilogue.hpp"
#include "error.hpp"
#include "event.hpp"
#include "extras.hpp"
#include "half.hpp"
#include "layout.hpp"
#include "level1.hpp"
#include "level2.hpp"
#include "level3.hpp"
#include "lu.hpp"
#include "precision.hpp"
#include "qr.hpp"
#include "queue.hpp"
#include "scalar.hpp"
#include "structure.hpp"
#include "tuning.hpp"
#include "version.h"
#include "view.hpp"
#include "warm_up.hpp"
#include "window.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")
