// A colour stored under one of libyuv's names comes back from libyuv's reader of that FourCC, so the name has libyuv's
// layout, matrix and range.
#include <gtest/gtest.h>
#include <libyuv/convert_argb.h>
#include <libyuv/video_common.h>

#include "pixmill/pixmill.hpp"

namespace pixmill {
namespace {

TEST(Libyuv, ReadsWhatItsNamesMeanHere) {
    constexpr int kSide = 4;
    // Fifteenths, which 4 bits hold exactly and 5 nearly.
    constexpr std::array kBgr{34, 238, 17};
    // U422 is left out, since libyuv's reader gives it the matrix of H422.
    for (std::string code : {"I420", "IYUV", "YU12", "YV12", "J420", "H420", "U420", "I422", "YU16", "YV16",
                             "J422", "H422", "I444", "YU24", "YV24", "J444", "H444", "U444", "NV12", "NV21",
                             "YUY2", "YUYV", "UYVY", "HDYC", "ARGB", "BGRA", "ABGR", "RGBA", "AR30", "AB30",
                             "24BG", "raw",  "RGB3", "BGR3", "RGBP", "RGBO", "R444", "L555", "L565", "5551"}) {
        SCOPED_TRACE(code);
        const Image image{"libyuv:" + code, kSide, kSide};
        std::vector<uint8_t> stored(frame_bytes(image));
        Converter::filler(image, {kBgr[2] / 255.0F, kBgr[1] / 255.0F, kBgr[0] / 255.0F, 1})(Frame{},
                                                                                            wrap(image, stored.data()));
        code.resize(4, ' ');
        std::array<uint8_t, size_t{4} * kSide * kSide> bgra{};
        ASSERT_EQ(libyuv::ConvertToARGB(stored.data(), stored.size(), bgra.data(), 4 * kSide, 0, 0, kSide, kSide, kSide,
                                        kSide, libyuv::kRotate0, FOURCC(code[0], code[1], code[2], code[3])),
                  0);
        // libyuv's matrices have 6 bits, and it caps the factor of blue.
        EXPECT_NEAR(bgra[0], kBgr[0], 10);
        EXPECT_NEAR(bgra[1], kBgr[1], 2);
        EXPECT_NEAR(bgra[2], kBgr[2], 2);
        EXPECT_EQ(bgra[3], 255);
    }
}

}  // namespace
}  // namespace pixmill
