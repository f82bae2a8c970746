// The definition of the bytes: a plan run one sample at a time, in plain scalar code.
#pragma once

#include "plan/plan.hpp"

namespace pixmill::reference {

// Both need the standard floating-point mode.
void convert(const Plan& plan, const FrameView& source, const FrameView& destination, RowRange rows);
void convert(const Plan& plan, const BoxJob& job);

}  // namespace pixmill::reference
