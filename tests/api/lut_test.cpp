// LUTs from the text of a .cube and from the caller's arrays: what is read, and what is refused.
#include <clocale>
#include <cstdlib>

#include "api/refusals.hpp"
#include "common/text.hpp"
#include "support/pages.hpp"

namespace pixmill::test {
namespace {

using Rgb = std::array<float, 3>;

// R, G, B becomes B, R, G.
const std::string kTurningRows = "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n";
const std::string kTurn = "LUT_3D_SIZE 2\n" + kTurningRows;
const std::string kIdentity = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n";

constexpr Rgb kColour{0.25, 0.5, 0.75};

Rgb through(const ColourLut& lut, const Rgb& colour = kColour) {
    Rgb result{};
    Converter({"rgbf32le", 1, 1}, {"rgbf32le"}, {.backend = Backend::reference, .lut = lut})(colour, result);
    return result;
}

Rgb through(const std::string& cube, const Rgb& colour = kColour) { return through(parse_cube_lut(cube), colour); }

void expect_near(const Rgb& got, const Rgb& wanted) {
    for (int colour = 0; colour < 3; ++colour) EXPECT_NEAR(got[colour], wanted[colour], 1e-6) << "colour " << colour;
}

std::string refusal(std::string_view cube) {
    try {
        parse_cube_lut(cube);
    } catch (const Error& error) {
        return error.status() == Status::invalid_argument ? error.what() : "another status";
    }
    return "accepted";
}

std::string at_line(int line, const std::string& cause) { return concat("line ", line, " of the LUT: ", cause); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string repeated(std::string_view text, int count) {
    std::string all;
    for (int round = 0; round < count; ++round) all += text;
    return all;
}

TEST(Cube, RedChangesFastest) { EXPECT_EQ(through(kTurn), (Rgb{0.75, 0.25, 0.5})); }

TEST(Cube, A1dTableIsLinearAndItsOutputIsNotClamped) {
    EXPECT_EQ(through("LUT_1D_SIZE 3\n-2 0 0\n0 8 1\n1 0 3\n"), (Rgb{-1, 8, 2}));
}

TEST(Cube, The1dRowsComeFirstAndAreAppliedFirst) {
    for (const std::string sizes : {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n", "LUT_3D_SIZE 2\nLUT_1D_SIZE 2\n"})
        EXPECT_EQ(through(concat(sizes, "0 0 0\n0.5 1 1\n", kTurningRows)), (Rgb{0.75, 0.125, 0.5}));
}

TEST(Cube, InputIsClampedToTheDomain) {
    EXPECT_EQ(through(kIdentity, {-1, 0.5, 2}), (Rgb{0, 0.5, 1}));
    EXPECT_EQ(through(kTurn, {-1, 0.5, 2}), (Rgb{1, 0, 0.5}));
    EXPECT_EQ(through("DOMAIN_MIN -0.25 0 0\nDOMAIN_MAX 0.75 2 0.5\n" + kIdentity), (Rgb{0.5, 0.25, 1}));
    EXPECT_EQ(through("DOMAIN_MAX 1 2 4\n" + kTurn), (Rgb{0.1875, 0.25, 0.25}));
}

TEST(Cube, AdobesDomainIsTheFirstTablesAndResolvesRangesAreEachTablesOwn) {
    const std::string both = "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" + kTurningRows;
    EXPECT_EQ(through("DOMAIN_MAX 0.5 0.5 0.5\n" + both), (Rgb{1, 0.5, 1}));
    EXPECT_EQ(through("DOMAIN_MAX 2 2 2\n" + both), (Rgb{0.375, 0.125, 0.25}));
    EXPECT_EQ(through("LUT_1D_INPUT_RANGE 0 0.5\nLUT_3D_INPUT_RANGE -2 2\n" + both), (Rgb{0.75, 0.625, 0.75}));
    EXPECT_EQ(through("LUT_1D_INPUT_RANGE 0 0\n" + kTurn), through(kTurn));
    EXPECT_EQ(through("LUT_3D_INPUT_RANGE 0 4\n" + kIdentity), kColour);
}

TEST(Cube, VideoRangeComesBeforeAndAfterItAll) {
    expect_near(through("LUT_IN_VIDEO_RANGE\n" + kIdentity, {0, 1, -1}), {64.0F / 1023, 940.0F / 1023, 0});
    expect_near(through("LUT_OUT_VIDEO_RANGE\n" + kIdentity, {64.0F / 1023, 940.0F / 1023, 0}), {0, 1, -64.0F / 876});
    expect_near(through("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + kIdentity + kTurningRows,
                        {1.0625, 0, 0.5}),
                {0.5, 1.0625, 0});
}

TEST(Cube, IsReadAsProgramsAndPeopleWriteIt) {
    const std::string clean = "DOMAIN_MAX 2.0 2.0 2.0\n" + kTurn;
    const std::vector<std::string> variants{
        "\xEF\xBB\xBF" + clean,
        replaced(clean, "\n", "\r\n"),
        replaced(clean, "\n", "\r"),
        replaced(clean, " ", "\t"),
        replaced(clean, "\n", " \t\n\n  "),
        replaced(clean, "\n", " # 1 2 3\n#LUT_3D_SIZE 9\n"),
        replaced(clean, "\n", "#comment\n"),
        clean.substr(0, clean.size() - 1),
        replaced(clean, "1", "1.000000e+00"),
        replaced(clean, "1", "+.1E1"),
        replaced(clean, "1", "1."),
        replaced(clean, "0 0 0\n", "-0 1e-50 -1e-999\n"),
        replaced(replaced(clean, "LUT_3D_SIZE", "lut_3d_size"), "DOMAIN_MAX", "Domain_Max"),
        "TITLE \"Caf\xC3\xA9 #2, LUT_3D_SIZE 5\"\nLUT_3D_SIZE_HINT 7\nBMD_TITLE x\n" + clean,
        "LUT_3D_SIZE 2\n" + clean,
        kTurn + "DOMAIN_MAX 2 2 2\n",
    };
    for (const std::string& text : variants) EXPECT_EQ(through(text), (Rgb{0.375, 0.125, 0.25})) << text;
}

TEST(Cube, IsReadAndRefusedAlikeWhereTheLocaleHasADecimalComma) {
#ifdef PIXMILL_LOCALES
    setenv("LOCPATH", PIXMILL_LOCALES, 1);
#endif
    if (std::setlocale(LC_NUMERIC, "de_DE") == nullptr) GTEST_SKIP() << "the locale de_DE is missing";
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    EXPECT_EQ(through("LUT_1D_SIZE 2\n0 0 0\n0.5 1.5 2.5e-1\n"), (Rgb{0.125, 0.75, 0.1875}));
    EXPECT_EQ(refusal("DOMAIN_MIN 1.5 0 0\n" + kIdentity), at_line(1, "the domain from 1.5 to 1 is empty"));
    std::setlocale(LC_NUMERIC, "C");
}

TEST(Cube, AWrongSizeIsRefusedAtItsLine) {
    for (const std::string size : {"0", "1", "-2", "2.5", "130", "1e+09"})
        EXPECT_EQ(refusal("\nLUT_3D_SIZE " + size),
                  at_line(2, "LUT_3D_SIZE is " + size + ", but must be a whole number from 2 to 129"));
    EXPECT_EQ(refusal("LUT_1D_SIZE 65537"),
              at_line(1, "LUT_1D_SIZE is 65537, but must be a whole number from 2 to 65536"));
    EXPECT_EQ(refusal("LUT_3D_SIZE"), at_line(1, "LUT_3D_SIZE takes 1 number, not 0"));
    EXPECT_EQ(refusal("LUT_3D_SIZE 2 2 2"), at_line(1, "LUT_3D_SIZE takes 1 number, not 3"));
    EXPECT_EQ(refusal("LUT_3D_SIZE 3\n" + kTurn), at_line(2, "LUT_3D_SIZE was already given as 3"));
    EXPECT_EQ(refusal(kIdentity + kTurn), at_line(4, "LUT_3D_SIZE must come before the rows"));
}

TEST(Cube, AWrongCountOfRowsIsRefusedAtItsLine) {
    EXPECT_EQ(refusal(kTurn + "1 1 1\n"), at_line(10, "there are more rows than the size's 8"));
    EXPECT_EQ(refusal("LUT_3D_SIZE 129\n" + kTurningRows),
              at_line(9, "the text ends after 8 rows, and the size needs 2146689"));
    EXPECT_EQ(refusal(kTurningRows), at_line(1, "a row comes before any LUT_1D_SIZE or LUT_3D_SIZE"));
    for (const char* text : {"", "TITLE \"nothing\"\n"})
        EXPECT_EQ(refusal(text), at_line(1, "the text ends with no LUT_1D_SIZE or LUT_3D_SIZE, so it is not a .cube"));
}

TEST(Cube, AWrongNumberIsRefusedAtItsLine) {
    const auto with_row = [](const std::string& row) { return refusal("LUT_1D_SIZE 2\n0 0 0\n" + row + "\n"); };
    EXPECT_EQ(with_row("1 1"), at_line(3, "a row takes 3 numbers, not 2"));
    EXPECT_EQ(with_row("1 1 1 1"), at_line(3, "a row takes 3 numbers, not 4"));
    for (const std::string word : {"nan", "-NaN", "inf", "-Infinity", "1e19", "-1e999"}) {
        EXPECT_EQ(with_row(word + " 1 1"), at_line(3, "'" + word + "' is not a finite number within +-1e18"));
        EXPECT_EQ(with_row("1 1 " + word), with_row(word + " 1 1"));
    }
    for (const std::string word : {"1.#INF00", "-1.#IND", "1.#QNAN", "0x1", "1f", "1e", "+-1", "1.0.0", "one"})
        EXPECT_EQ(with_row("1 1 " + word), at_line(3, "'" + word + "' is not a number"));
    EXPECT_EQ(with_row("0,5 1 1"),
              at_line(3, "'0,5' has a comma; numbers take a decimal point, with spaces between them"));
    EXPECT_EQ(with_row("1 \x1b[2J 1"), at_line(3, "'?[2J' is not a number"));
}

TEST(Cube, AWrongDomainIsRefusedAtItsLine) {
    EXPECT_EQ(refusal("#\nDOMAIN_MAX 1 0 1\n" + kTurn), at_line(2, "the domain from 0 to 0 is empty"));
    EXPECT_EQ(refusal("DOMAIN_MAX 0 0 0\n" + kTurn), at_line(1, "the domain from 0 to 0 is empty"));
    EXPECT_EQ(refusal("#\n#\nLUT_3D_INPUT_RANGE 1 -1\n" + kTurn), at_line(3, "the domain from 1 to -1 is empty"));
    EXPECT_EQ(refusal("LUT_1D_INPUT_RANGE 0 1e13\n" + kIdentity),
              at_line(1, "the domain from 0 to 1e+13 must rise by at least 1e-12 within +-1e12"));
    EXPECT_EQ(refusal("DOMAIN_MIN 0\n" + kTurn), at_line(1, "DOMAIN_MIN takes 3 numbers, not 1"));
    EXPECT_EQ(refusal("DOMAIN_MAX: 2 2 2\n" + kTurn), at_line(1, "':' is not a number"));
    EXPECT_EQ(refusal("DOMAIN_MAX=2 2 2\n" + kTurn), at_line(1, "'=2' is not a number"));
}

TEST(Cube, LinesAreCountedAlikeWithEveryLineEnd) {
    for (const char* end : {"\n", "\r\n", "\r"})
        EXPECT_EQ(refusal(replaced("# a\n\nLUT_1D_SIZE 2\n\n0 0\n", "\n", end)),
                  at_line(5, "a row takes 3 numbers, not 2"));
}

TEST(Cube, Utf16IsRefusedAsSuch) {
    for (const char* mark : {"\xFF\xFE", "\xFE\xFF"})
        EXPECT_EQ(refusal(mark + kTurn), "the LUT is UTF-16 text; save it as UTF-8");
}

TEST(Cube, TextPastTheLimitIsRefusedUnread) {
    constexpr int64_t kBytes = int64_t{PIXMILL_MAX_CUBE_BYTES} + 1;
    const Pages unreadable = reserve_pages(kBytes);
    ASSERT_TRUE(unreadable);
    EXPECT_EQ(refusal({reinterpret_cast<const char*>(unreadable.get()), kBytes}),
              "the LUT's text is 268435457 bytes, and the limit is 256 MiB");
}

TEST(Cube, NothingIsReadPastTheText) {
    const int64_t page = page_bytes();
    const Pages pages = reserve_pages(2 * page);
    open_pages(pages.get(), page);
    const std::string text = "\xEF\xBB\xBFLUT_1D_SIZE 2\r\n0 0 0 #\r\n1. +1 1e0";
    for (size_t size = 0; size <= text.size(); ++size) {
        char* const start = reinterpret_cast<char*>(pages.get()) + page - size;
        text.copy(start, size);
        EXPECT_EQ(refusal({start, size}) == "accepted", size == text.size() || size == text.size() - 2) << size;
    }
}

// Work that grew with the square of any of these would not end.
TEST(Cube, LongLinesWordsAndRunsOfLinesAreRead) {
    constexpr int kMany = 1 << 21;
    const std::string zeros(kMany, '0');
    EXPECT_EQ(through(std::string(kMany, '\r') + std::string(kMany, ' ') + "#" + zeros + "\n" + kIdentity), kColour);
    EXPECT_EQ(through("LUT_1D_SIZE 2\n0 0 0\n1 1 " + zeros + "1." + zeros), kColour);
    EXPECT_EQ(refusal("LUT_1D_SIZE 2\n" + repeated("0 0 0 0 ", kMany / 8)),
              at_line(2, "a row takes 3 numbers, not 1048576"));
    EXPECT_LT(refusal("LUT_1D_SIZE 2\n" + zeros + "x").size(), 120U);
    EXPECT_EQ(through("LUT_1D_SIZE 65536\n" + repeated("1 2 3\n", 65536)), (Rgb{1, 2, 3}));
}

// Tables that are accepted until a test spoils them.
struct Tables {
    std::array<float, 6> rows_1d{0, 0, 0, 0.5, 1, 1};
    std::array<float, 24> rows_3d{0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1};
    pixmill_lut_tables all{sizeof(pixmill_lut_tables), rows_1d.data(), rows_3d.data(), 2, 2, {}, {}};
};

void expect_no_lut(const std::function<void(Tables&)>& spoil, Words words) {
    Tables tables;
    spoil(tables);
    auto* lut = reinterpret_cast<pixmill_lut*>(&tables);
    expect_refusal(pixmill_lut_create(&tables.all, &lut), kInvalid, words);
    EXPECT_EQ(lut, nullptr);
}

TEST(LutTables, AreCopiedAndEachHasItsDomain) {
    Tables tables;
    const ColourLut plain = make_colour_lut(tables.all);
    tables.all.domain_1d = {{0, 0, 0}, {0.5, 1, 1}};
    tables.all.domain_3d = {{0, -1, 0}, {1, 1, 2}};
    const ColourLut with_domains = make_colour_lut(tables.all);
    tables.rows_1d = {};
    tables.rows_3d = {};
    EXPECT_EQ(through(plain), (Rgb{0.75, 0.125, 0.5}));
    EXPECT_EQ(through(with_domains), (Rgb{0.375, 0.25, 0.75}));
}

TEST(LutTables, AConverterOutlivesItsLut) {
    const Converter converter({"rgbf32le", 1, 1}, {"rgbf32le"}, {.lut = parse_cube_lut(kTurn)});
    Rgb result{};
    converter(kColour, result);
    EXPECT_EQ(result, (Rgb{0.75, 0.25, 0.5}));
}

TEST(LutTables, WrongOnesAreRefused) {
    expect_no_lut([](Tables& tables) { tables.all.size_1d = tables.all.size_3d = 0; }, {"neither"});
    for (const int32_t size : {-1, 1, 65537, kLargest}) {
        expect_no_lut([&](Tables& tables) { tables.all.size_1d = size; }, {"1D size", "2 to 65536"});
        expect_no_lut([&](Tables& tables) { tables.all.size_3d = size; }, {"3D size", "2 to 129"});
    }
    expect_no_lut([](Tables& tables) { tables.all.size_3d = 130; }, {"3D size is 130"});
    expect_no_lut([](Tables& tables) { tables.all.rows_1d = nullptr; }, {"1D rows", "null"});
    expect_no_lut([](Tables& tables) { tables.all.rows_3d = nullptr; }, {"3D rows", "null"});
    for (const float bad : {kFloatNan, std::numeric_limits<float>::infinity(), -2e18F}) {
        expect_no_lut([&](Tables& tables) { tables.rows_1d[5] = bad; }, {"row 1", "1D", "1e18"});
        expect_no_lut([&](Tables& tables) { tables.rows_3d[21] = bad; }, {"row 7", "3D", "1e18"});
        expect_no_lut([&](Tables& tables) { tables.all.domain_1d = {{0, 0, bad}, {1, 1, 1}}; }, {"1D domain"});
    }
    expect_no_lut([](Tables& tables) { tables.all.domain_3d = {{0, 0, 0}, {1, 1, 0}}; }, {"3D domain", "empty"});
    expect_no_lut([](Tables& tables) { tables.all.struct_size = 0; }, {"struct_size"});
}

TEST(LutTables, NullPointersAreRefused) {
    pixmill_lut* lut = nullptr;
    expect_refusal(pixmill_lut_create(nullptr, &lut), kInvalid, {"null"});
    expect_refusal(pixmill_lut_parse(nullptr, 4, &lut), kInvalid, {"null"});
    expect_refusal(pixmill_lut_parse(kTurn.data(), kTurn.size(), nullptr), kInvalid, {"null"});
    pixmill_lut_destroy(nullptr);
}

}  // namespace
}  // namespace pixmill::test
