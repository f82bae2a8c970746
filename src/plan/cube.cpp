// The .cube format, as Adobe's and Resolve's programs write it.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "common/text.hpp"
#include "format/spellings.hpp"
#include "plan/lut.hpp"

namespace pixmill {
namespace {

bool is_letter(char letter) { return lower_case(letter) >= 'a' && lower_case(letter) <= 'z'; }

bool is_in_keyword(char letter) { return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '_'; }

class CubeParser {
public:
    Lut parse(std::string_view text) {
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
            refuse("the LUT is UTF-16 text; save it as UTF-8");
        if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
        while (!text.empty()) {
            const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
            const auto end = static_cast<size_t>(std::ranges::find_if(text, ends_line) - text.begin());
            ++line_;
            rest_ = text.substr(0, end);
            read_line();
            text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        }
        return finish();
    }

private:
    // With the line that gave it last.
    struct Domain {
        pixmill_lut_domain ends{{0, 0, 0}, {1, 1, 1}};
        int64_t line = 0;
    };

    template <class... Parts>
    [[noreturn]] void reject(const Parts&... parts) const {
        refuse("line ", std::max<int64_t>(line_, 1), " of the LUT: ", parts...);
    }

    // Empty at the line's end, or at a comment.
    std::string_view next_word() {
        const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
        const auto* const first = std::find_if_not(rest_.data(), rest_.data() + rest_.size(), is_blank);
        const auto* end = first;
        // Older Windows programs write numbers that are not finite as 1.#INF or 1.#QNAN.
        const auto starts_comment = [&] { return *end == '#' && (end == first || end[-1] != '.'); };
        while (end != rest_.data() + rest_.size() && !is_blank(*end) && !starts_comment()) ++end;
        rest_.remove_prefix(end - rest_.data());
        return {first, static_cast<size_t>(end - first)};
    }

    // Empty unless the whole word has a number's form.
    static std::optional<double> number_in(std::string_view word) {
        if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
        double value = 0;
        const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error == std::errc::invalid_argument || stop != word.data() + word.size()) return std::nullopt;
        if (error == std::errc{}) return value;
        return word.find('-', 1) == std::string_view::npos ? HUGE_VAL : 0;
    }

    template <size_t kCount>
    std::array<float, kCount> read_numbers(std::string_view what) {
        std::array<float, kCount> values{};
        size_t count = 0;
        for (std::string_view word = next_word(); !word.empty(); word = next_word(), ++count) {
            const auto value = number_in(word);
            if (!value && word.find(',') != std::string_view::npos)
                reject("'", printable(word), "' has a comma; numbers take a decimal point, with spaces between them");
            if (!value) reject("'", printable(word), "' is not a number");
            if (!(std::abs(*value) <= kLargestLutEntry))
                reject("'", printable(word), "' is not a finite number within +-1e18");
            if (count < kCount) values[count] = static_cast<float>(*value);
        }
        if (count != kCount) reject(what, " takes ", kCount, kCount == 1 ? " number" : " numbers", ", not ", count);
        return values;
    }

    void read_size(std::string_view keyword, int most, int32_t& size) {
        const float value = read_numbers<1>(keyword)[0];
        if (value < 2 || value > static_cast<float>(most) || value != std::floor(value))
            reject(keyword, " is ", value, ", but must be a whole number from 2 to ", most);
        if (size != 0 && size != static_cast<int32_t>(value)) reject(keyword, " was already given as ", size);
        if (size == 0 && !rows_.empty()) reject(keyword, " must come before the rows");
        size = static_cast<int32_t>(value);
    }

    void read_range(std::string_view keyword, Domain& domain) {
        const auto [low, high] = read_numbers<2>(keyword);
        domain = {{{low, low, low}, {high, high, high}}, line_};
    }

    void read_corner(std::string_view keyword, float* corner) {
        std::ranges::copy(read_numbers<3>(keyword), corner);
        first_domain_.line = line_;
    }

    [[nodiscard]] size_t rows_expected() const {
        return tables_.size_1d + size_t{1} * tables_.size_3d * tables_.size_3d * tables_.size_3d;
    }

    void read_row() {
        const std::array row = read_numbers<3>("a row");
        if (rows_expected() == 0) reject("a row comes before any LUT_1D_SIZE or LUT_3D_SIZE");
        if (rows_.size() == 3 * rows_expected()) reject("there are more rows than the size's ", rows_expected());
        rows_.insert(rows_.end(), row.begin(), row.end());
    }

    void read_line() {
        const std::string_view line = rest_;
        const std::string_view word = next_word();
        if (word.empty()) return;
        if (!is_letter(word[0]) || number_in(word)) {
            rest_ = line;
            return read_row();
        }
        // A keyword with something else than a space after it is refused, and not passed over as unknown.
        const auto* const end = std::find_if_not(word.data(), word.data() + word.size(), is_in_keyword);
        rest_ = line.substr(end - line.data());
        const auto is = [&](std::string_view keyword) { return equal_in_any_case({word.data(), end}, keyword); };
        if (is("LUT_1D_SIZE")) read_size("LUT_1D_SIZE", PIXMILL_MAX_LUT_1D, tables_.size_1d);
        if (is("LUT_3D_SIZE")) read_size("LUT_3D_SIZE", PIXMILL_MAX_LUT_3D, tables_.size_3d);
        if (is("DOMAIN_MIN")) read_corner("DOMAIN_MIN", first_domain_.ends.low);
        if (is("DOMAIN_MAX")) read_corner("DOMAIN_MAX", first_domain_.ends.high);
        if (is("LUT_1D_INPUT_RANGE")) read_range("LUT_1D_INPUT_RANGE", domain_1d_);
        if (is("LUT_3D_INPUT_RANGE")) read_range("LUT_3D_INPUT_RANGE", domain_3d_);
        if (is("LUT_IN_VIDEO_RANGE")) ranges_.video_input = true;
        if (is("LUT_OUT_VIDEO_RANGE")) ranges_.video_output = true;
    }

    pixmill_lut_domain checked(const Domain& domain) {
        line_ = domain.line;
        if (const std::string fault = fault_of(domain.ends); !fault.empty()) reject("the domain ", fault);
        return domain.ends;
    }

    Lut finish() {
        if (rows_expected() == 0) reject("the text ends with no LUT_1D_SIZE or LUT_3D_SIZE, so it is not a .cube");
        if (rows_.size() != 3 * rows_expected())
            reject("the text ends after ", rows_.size() / 3, " rows, and the size needs ", rows_expected());
        Domain& first = tables_.size_1d != 0 ? domain_1d_ : domain_3d_;
        if (first_domain_.line > first.line) first = first_domain_;
        if (tables_.size_1d != 0) tables_.domain_1d = checked(domain_1d_);
        if (tables_.size_3d != 0) tables_.domain_3d = checked(domain_3d_);
        tables_.rows_1d = rows_.data();
        tables_.rows_3d = rows_.data() + ptrdiff_t{3} * tables_.size_1d;
        return make_lut(tables_, ranges_);
    }

    int64_t line_ = 0;
    std::string_view rest_;  // Of the line.
    pixmill_lut_tables tables_{};
    LutRanges ranges_;
    Domain first_domain_;  // Adobe's, for whichever table comes first.
    Domain domain_1d_;
    Domain domain_3d_;
    std::vector<float> rows_;
};

}  // namespace

Lut parse_cube(std::string_view text) {
    if (text.size() > PIXMILL_MAX_CUBE_BYTES)
        refuse("the LUT's text is ", text.size(), " bytes, and the limit is ", PIXMILL_MAX_CUBE_BYTES >> 20, " MiB");
    return CubeParser().parse(text);
}

}  // namespace pixmill
