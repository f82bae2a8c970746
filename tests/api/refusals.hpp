// For tests of calls that the C interface must refuse.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <limits>
#include <string>

#include "pixmill/pixmill.hpp"

namespace pixmill::test {

constexpr pixmill_status kInvalid = PIXMILL_ERROR_INVALID_ARGUMENT;
constexpr pixmill_status kUnsupported = PIXMILL_ERROR_UNSUPPORTED;
constexpr pixmill_status kUnavailable = PIXMILL_ERROR_UNAVAILABLE;
constexpr int32_t kLargest = std::numeric_limits<int32_t>::max();
constexpr float kFloatNan = std::numeric_limits<float>::quiet_NaN();

using Words = std::initializer_list<const char*>;

inline void expect_refusal(pixmill_status got, pixmill_status status, Words words) {
    ASSERT_EQ(got, status) << "expected a message about " << *words.begin();
    const std::string message = pixmill_last_error();
    for (const char* word : words) EXPECT_NE(message.find(word), std::string::npos) << message << "; lacks " << word;
}

inline void expect_thrown(const std::function<void()>& call, Words words, pixmill_status status = kInvalid) {
    pixmill_status got = PIXMILL_OK;
    try {
        call();
    } catch (const Error& error) {
        got = static_cast<pixmill_status>(error.status());
    }
    expect_refusal(got, status, words);
}

inline pixmill_image image_of(const char* format, int width = 0, int height = 0) {
    auto image = PIXMILL_INIT(pixmill_image);
    image.format = format;
    image.width = width;
    image.height = height;
    return image;
}

// Arguments that are accepted until a test spoils one.
struct Creation {
    pixmill_image from = image_of("nv12", 8, 8);
    pixmill_image to = image_of("rgbf32le");
    pixmill_options options = PIXMILL_INIT(pixmill_options);
};

inline void expect_not_created(const std::function<void(Creation&)>& spoil, pixmill_status status, Words words) {
    Creation call;
    spoil(call);
    auto* converter = reinterpret_cast<pixmill_converter*>(&call);
    expect_refusal(pixmill_converter_create(&call.from, &call.to, &call.options, &converter), status, words);
    EXPECT_EQ(converter, nullptr);
}

}  // namespace pixmill::test
