// Plans of two stages, put together from two results of the planner.
#pragma once

#include "plan/plan.hpp"
#include "support/cases.hpp"

namespace pixmill::test {

// The case, made to pass through a seeded planar format without subsampling. Runs like any other case.
Case chained(Case c);

// Source to `c.between`, then that to the destination. Scale and bias act in the second stage, other options in both.
Plan make_chain_plan(const Case& c);

// A converter that runs the plan.
Converter converter_of(Plan plan, const Options& options);

}  // namespace pixmill::test
