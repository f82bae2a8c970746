// The table of options, and setting them from text.
#include "pixmill/options.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <set>

namespace pixmill::test {
namespace {

struct Settings {
    Image source{"nv12", 8, 8};
    Image destination{"rgbf32le"};
    Options options;

    Settings& set(const std::string& option, const std::string& text) {
        set_option(source, destination, options, option, text);
        return *this;
    }
};

std::string refusal(const std::string& option, const std::string& text) {
    try {
        Settings().set(option, text);
    } catch (const Error& error) {
        return error.status() == Status::invalid_argument ? error.what() : "another status";
    }
    return "accepted";
}

// The bytes of the option's field, after a trip through the C++ structs.
int32_t word_of(const Settings& settings, const OptionInfo& info) {
    const auto image = detail::to_c(info.owner == PIXMILL_OWNER_SOURCE ? settings.source : settings.destination);
    const auto options = detail::to_c(settings.options);
    const void* owner = info.owner == PIXMILL_OWNER_OPTIONS ? static_cast<const void*>(&options) : &image;
    int32_t word = 0;
    std::memcpy(&word, static_cast<const char*>(owner) + info.offset, sizeof(word));
    return word;
}

TEST(OptionTable, EachRowHasItsOwnNameAndField) {
    std::set<std::string> names;
    std::set<std::pair<int32_t, size_t>> fields;
    for (const OptionInfo& info : all_options()) {
        EXPECT_TRUE(names.insert(info.name).second) << info.name;
        EXPECT_TRUE(fields.emplace(info.owner, info.offset).second) << info.name;
        EXPECT_TRUE(std::string_view(info.help).ends_with('.')) << info.name;
        EXPECT_EQ(*info.value == 0, info.kind == PIXMILL_OPTION_SWITCH) << info.name;
    }
    EXPECT_EQ(pixmill_option_name(names.size()), nullptr);
    EXPECT_STREQ(option_info("chroma_up").name, "chroma-up");
    EXPECT_STREQ(option_info("in-range").value, "limited|full");
}

TEST(OptionTable, EveryValueReachesItsFieldInCAndCpp) {
    for (const OptionInfo& info : all_options()) {
        auto value = static_cast<int32_t>(info.least);
        for (const char* const* choice = info.choices; *choice != nullptr; ++choice) {
            EXPECT_EQ(word_of(Settings().set(info.name, *choice), info), value++) << info.name;
        }
        if (info.kind == PIXMILL_OPTION_CHOICE) {
            EXPECT_EQ(value, info.most + 1) << info.name;
        } else if (info.kind == PIXMILL_OPTION_SWITCH || info.kind == PIXMILL_OPTION_INTEGER) {
            const auto most = static_cast<int32_t>(info.most);
            EXPECT_EQ(word_of(Settings().set(info.name, std::to_string(most)), info), most) << info.name;
        }
    }
}

TEST(OptionText, TakesValuesAsPeopleTypeThem) {
    for (const char* text : {"bt709", "BT.709", " Rec-709\r\n", "709", "1"}) {
        EXPECT_EQ(Settings().set("in-matrix", text).source.matrix, Matrix::bt709) << text;
    }
    EXPECT_EQ(Settings().set("out-matrix", "bt2020nc").destination.matrix, Matrix::bt2020);
    EXPECT_EQ(Settings().set("out-range", "PC").destination.range, Range::full);
    EXPECT_EQ(Settings().set("in-siting", "top_left").source.siting, Siting::topleft);
    EXPECT_EQ(Settings().set("in-range", "tv").set("in-range", "default").source.range, Range::unspecified);
    EXPECT_TRUE(Settings().set("flip", "Yes").options.flip);
    EXPECT_FALSE(Settings().set("flip", "on").set("flip", "FALSE").options.flip);
    EXPECT_EQ(Settings().set("threads", " 3 ").options.threads, 3);
    EXPECT_EQ(Settings().set("budget-ms", "1000/50").options.budget_ms, 20);
    const Options options = Settings().set("cpu-target", "avx2").set("scale", "1/4").set("bias", "1, -2,3e1,4").options;
    EXPECT_EQ(options.cpu_target, "avx2");
    EXPECT_EQ(options.scale, (std::array{0.25F, 0.25F, 0.25F, 1.0F}));
    EXPECT_EQ(options.bias, (std::array{1.0F, -2.0F, 30.0F, 4.0F}));
    EXPECT_EQ(Settings().set("bias", "1,2,3").options.bias[3], 0);
}

TEST(OptionText, ARefusalSaysWhatWasExpected) {
    EXPECT_EQ(refusal("hflip", "1"), "there is no option 'hflip'");
    EXPECT_EQ(refusal("clip", "\x1b[2J"), "'?[2J' is not none, sdi or nominal");
    EXPECT_EQ(refusal("in-range", "1"), "'1' is not limited or full");
    EXPECT_TRUE(refusal("in-matrix", "-1").starts_with("'-1' is not bt601, "));
    EXPECT_EQ(refusal("flip", ""), "'' is not true or false");
    for (const std::string text : {"-1", "2.5", "2147483648", "two", ""}) {
        EXPECT_EQ(refusal("threads", text), "'" + text + "' is not a whole number from 0 to 2147483647");
    }
    for (const std::string text : {"-1", "nan", "1/0", "1/2/3", "1,5"}) {
        EXPECT_EQ(refusal("budget-ms", text), "'" + text + "' is not a number of 0 or more");
    }
    for (const std::string text : {"1,2", "1,2,3,", "1,2,3,4,5", "inf", "1e39", "1280x720", ""}) {
        EXPECT_EQ(refusal("scale", text), "'" + text + "' is not one number, or three or four with commas between");
    }
}

TEST(OptionText, InCOnlyTheOwnerIsNeededAndARefusalChangesNothing) {
    auto options = PIXMILL_INIT(pixmill_options);
    std::array<float, 4> storage{};
    ASSERT_EQ(pixmill_option_set("scale", "2", nullptr, nullptr, &options, storage.data()), PIXMILL_OK);
    EXPECT_NE(pixmill_option_set("scale", "3,x,3", nullptr, nullptr, &options, storage.data()), PIXMILL_OK);
    EXPECT_EQ(options.scale, storage.data());
    EXPECT_EQ(storage, (std::array{2.0F, 2.0F, 2.0F, 1.0F}));
    EXPECT_NE(pixmill_option_set("bias", "2", nullptr, nullptr, &options, nullptr), PIXMILL_OK);
    EXPECT_EQ(options.bias, nullptr);
    EXPECT_NE(pixmill_option_set("in-range", "full", nullptr, nullptr, &options, nullptr), PIXMILL_OK);
    EXPECT_STREQ(pixmill_last_error(), "the source image is a null pointer");
    EXPECT_NE(pixmill_option_set("flip", nullptr, nullptr, nullptr, &options, nullptr), PIXMILL_OK);
}

}  // namespace
}  // namespace pixmill::test
