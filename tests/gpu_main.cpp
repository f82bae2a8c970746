// The entry point of test programs that need a GPU: its status tells CTest when all their tests were skipped.
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    constexpr int kSkipped = 77;
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? kSkipped : status;
}
