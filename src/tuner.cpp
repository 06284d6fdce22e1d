// The tuner in libgpublas. It is a separate object file, so that only programs that call it link it.
#include <gpublas/detail/entry_points/tune.hpp>
