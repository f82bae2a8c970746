// The sweep's break-even points, from made-up times.
#include "fractal/break_even.hpp"

#include <gtest/gtest.h>

namespace pixmill::view {
namespace {

TEST(BreakEven, NoneWhereOneRouteIsAlwaysQuicker) {
    EXPECT_TRUE(find_break_evens(std::vector<RouteTimes>{{1, 1, 2}, {2, 2, 3}, {4, 4, 4.5}}).empty());
    EXPECT_TRUE(find_break_evens(std::vector<RouteTimes>{{1, 2, 1}}).empty());
}

TEST(BreakEven, EachLiesWhereTheTwoLinesMeet) {
    const auto found = find_break_evens(std::vector<RouteTimes>{{100, 1, 2}, {200, 6, 3}, {400, 7, 10}});
    ASSERT_EQ(found.size(), 2U);
    EXPECT_DOUBLE_EQ(found[0].iterations, 125);
    EXPECT_TRUE(found[0].cuda_quicker_above);
    EXPECT_DOUBLE_EQ(found[1].iterations, 300);
    EXPECT_FALSE(found[1].cuda_quicker_above);
}

}  // namespace
}  // namespace pixmill::view
