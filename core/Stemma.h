#pragma once

// What a program needs to separate a recording and to save the result. See docs/library.md.

#include "core/document/Mixdown.h"
#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/export/Order.h"
#include "core/refine/Separate.h"
#include "core/refine/hints/Hinting.h"
#include "core/refine/pointing/Repairs.h"
