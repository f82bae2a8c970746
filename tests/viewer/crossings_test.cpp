// The sweep's verdict, on times that no GPU has to supply.
#include "fractal/crossings.hpp"

#include <gtest/gtest.h>

namespace pixmill::view {
namespace {

TEST(Crossings, ARouteThatAlwaysLeadsIsNeverCrossed) {
    EXPECT_TRUE(find_crossings(std::vector<RouteTimes>{{1, 1, 2}, {2, 2, 3}, {4, 4, 4.5}}).empty());
    EXPECT_TRUE(find_crossings(std::vector<RouteTimes>{{1, 2, 1}}).empty());
}

TEST(Crossings, EachLiesWhereTheTwoLinesMeet) {
    const auto found = find_crossings(std::vector<RouteTimes>{{100, 1, 2}, {200, 6, 3}, {400, 7, 10}});
    ASSERT_EQ(found.size(), 2U);
    EXPECT_DOUBLE_EQ(found[0].iterations, 125);
    EXPECT_TRUE(found[0].to_cuda);
    EXPECT_DOUBLE_EQ(found[1].iterations, 300);
    EXPECT_FALSE(found[1].to_cuda);
}

}  // namespace
}  // namespace pixmill::view
