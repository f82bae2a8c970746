// Holds output bytes and plans to the files beside this one, so that neither changes by accident.
// The target `pinned_results` rewrites conversions.txt, geometries.txt, light.txt and plans.txt.
// Nothing rewrites repacks.txt or names.txt.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "common/text.hpp"
#include "format/spellings.hpp"
#include "release/pinned_case.hpp"

namespace pixmill::test {
namespace {

constexpr std::string_view kHowToAccept = "if that is meant, build the target pinned_results and commit the files";

struct Pinned {
    std::string digest;
    std::string conversion;
};

std::string path_of(const std::string& name) { return PIXMILL_PINNED_FOLDER "/" + name; }

std::vector<Pinned> read_pinned(const std::string& name) {
    std::vector<Pinned> all;
    std::ifstream file(path_of(name));
    for (Pinned next; std::getline(file >> next.digest >> std::ws, next.conversion);) all.push_back(next);
    return all;
}

bool rewrites() { return std::getenv("PIXMILL_REWRITE_PINNED") != nullptr; }

void expect_digests(const std::vector<Pinned>& all, std::string_view advice) {
    ASSERT_GT(all.size(), 400U);
    for (const auto& [digest, conversion] : all) {
        for (const Backend backend : {Backend::reference, Backend::cpu}) {
            EXPECT_EQ(output_digest(conversion, {backend}), digest)
                << conversion << " on " << name(backend) << "; " << advice;
        }
    }
}

TEST(Pinned, RepacksKeepTheirBytes) { expect_digests(read_pinned("repacks.txt"), "a repack's bytes never change"); }

void expect_or_rewrite(const std::string& name) {
    std::vector<Pinned> all = read_pinned(name);
    if (rewrites()) {
        std::ofstream file(path_of(name));
        for (auto& [digest, conversion] : all) {
            digest = output_digest(conversion, {Backend::reference});
            file << digest << ' ' << conversion << '\n';
        }
    }
    expect_digests(all, kHowToAccept);
}

TEST(Pinned, ConversionsKeepTheirBytes) { expect_or_rewrite("conversions.txt"); }

TEST(Pinned, GeometriesKeepTheirBytes) { expect_or_rewrite("geometries.txt"); }

TEST(Pinned, LightKeepsItsBytes) { expect_or_rewrite("light.txt"); }

TEST(Pinned, NamesKeepTheirMeaning) {
    const auto meaning_of = [](const std::string& name) {
        const NamedFormat named = find_format(name);
        return concat(named.format->name(), " ", named.matrix, " ", named.range);
    };
    std::ifstream file(path_of("names.txt"));
    int count = 0;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('#')) continue;
        std::istringstream words(line);
        std::array<std::string, 3> meaning;
        words >> meaning[0] >> meaning[1] >> meaning[2];
        for (std::string name; words >> name; ++count) {
            EXPECT_EQ(meaning_of(name), concat(meaning[0], " ", meaning[1], " ", meaning[2])) << name;
            std::string lower = name;
            std::ranges::transform(name, lower.begin(), lower_case);
            EXPECT_EQ(meaning_of(lower), meaning_of(name)) << lower;
        }
    }
    EXPECT_GT(count, 1000);
}

TEST(Pinned, PlansKeepTheirSteps) {
    constexpr size_t kOneIn = 25;
    std::string plans;
    for (const char* list : {"repacks.txt", "conversions.txt"}) {
        const std::vector<Pinned> all = read_pinned(list);
        for (size_t index = 0; index < all.size(); index += kOneIn) {
            const Converter converter = make_converter(parse_case(all[index].conversion), {Backend::reference});
            plans += "# " + all[index].conversion + "\n" + converter.info().plan;
        }
    }
    if (rewrites()) std::ofstream(path_of("plans.txt")) << plans;
    std::ostringstream pinned;
    pinned << std::ifstream(path_of("plans.txt")).rdbuf();
    ASSERT_FALSE(plans.empty());
    EXPECT_EQ(plans, pinned.str()) << kHowToAccept;
}

}  // namespace
}  // namespace pixmill::test
