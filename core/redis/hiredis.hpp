#pragma once

// hiredis.h includes sds.h, which does not declare C linkage by itself.
extern "C" {
#include <hiredis.h>
}
