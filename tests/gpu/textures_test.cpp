// Kernels for textures in the interpreter, which lets them touch no texel outside the frame.
#include "kernel/lower/textures.hpp"

#include <gtest/gtest.h>
#include <numeric>

#include "api/textures.hpp"
#include "gpu/gpu_cases.hpp"
#include "gpu/interpreted.hpp"
#include "kernel/lower/tile_chooser.hpp"
#include "kernel/resample/tables.hpp"
#include "support/long_mode.hpp"
#include "support/texture_jobs.hpp"

namespace pixmill::test {
namespace {

std::vector<TexelFormat> typed_formats() {
    using enum TexelFormat::Kind;
    std::vector all{texels(normalized, {8, 8, 8, 8}).with_blue_first(),
                    texels(normalized, {10, 10, 10, 2}),
                    texels(normalized, {5, 6, 5}).with_blue_first(),
                    texels(integer, {32}),
                    texels(integer, {32, 32, 32, 32}),
                    texels(real, {32, 32, 32, 32}),
                    texels(real, {16}),
                    texels(real, {16, 16, 16, 16})};
    for (const auto kind : {integer, normalized})
        all.insert(all.end(),
                   {texels(kind, {8}), texels(kind, {8, 8}), texels(kind, {16}), texels(kind, {16, 16, 16, 16})});
    return all;
}

pixmill_texture texture_of(const HostTextures& textures, std::span<const TexelFormat> formats) {
    auto made = std::make_unique<TexturePlanes>();
    for (const HostTexture& texture : textures) {
        const TextureView view{formats[texture.format]};
        const auto address = reinterpret_cast<uintptr_t>(&texture);
        made->planes.push_back({texture.width, texture.height, texture.texel_bytes, {address, 0}, view, view, address});
    }
    return pixmill_texture(std::move(made));
}

void interpret_case(TextureCase& tried, std::span<const TexelFormat> formats, Passes passes) {
    const Converter converter = make_converter(tried.c, {.backend = Backend::reference});
    const Plan& plan = plan_of(converter);
    const pixmill_texture source = texture_of(tried.source, formats);
    const pixmill_texture destination = texture_of(tried.destination, formats);
    const Job job = job_of(
        tried.c, plan, tried.source.empty() ? tried.frames.source.frame() : Frame({&source}, {}, Memory::texture),
        tried.destination.empty() ? tried.frames.destination.frame() : Frame({&destination}, {}, Memory::texture));
    if (job.rows.first == job.rows.end) return;
    const kernel::TileChooser tiles(plan);
    const kernel::Program program(plan, tiles.tile(tiles.is_aligned(job), job.texel_formats()), false,
                                  shared_bytes_for(passes));
    const std::vector tables = kernel::pack_tables(plan);
    kernel::Arguments arguments{};
    program.set_job(arguments, job);
    program.set_tables(arguments, tables.data());
    const kernel::GridSize grid = program.set_rows(arguments, job.rows);
    const GlobalMemory buffers =
        checked_memory(plan, {{plan.source, job.source}}, {{plan.destination, job.destination}},
                       {std::as_bytes(std::span(tables))}, passes);
    interpret(after(passes, program), arguments.data(), {grid.x, grid.y}, [&](const GlobalAccess& access) {
        if (!access.texture) return buffers(access);
        const int plane = access.binding - (access.writes ? kernel::source_planes(plan) : 0);
        HostTexture& texture = (access.writes ? tried.destination : tried.source).at(plane);
        const Side& side = access.writes ? plan.whole_destination : plan.whole_source;
        const Plane& stored = side.format->planes[plane];
        if (access.texture->surface != reinterpret_cast<uintptr_t>(&texture) || access.texture->row < 0 ||
            access.texture->row >= stored.rows(side.height) ||
            std::cmp_greater(access.pointer + access.bytes, stored.row_bytes(side.width)))
            throw std::runtime_error("an access outside the frame's texels");
        return &texture.bytes[access.texture->row * texture.pitch() + access.pointer];
    });
}

// Only the APIs with typed texels need the passes.
void expect_texture_bytes(const Case& c, int turn) {
    const bool is_typed = turn / 3 % 2 == 1;
    const std::vector formats = is_typed ? typed_formats() : untyped_formats();
    TextureCase tried(c, turn, formats);
    SCOPED_TRACE(concat("turn ", turn, ": ", describe(c)));
    ASSERT_NO_THROW(interpret_case(tried, formats, is_typed && turn / 6 % 2 == 0 ? Passes::all : Passes::none));
    EXPECT_EQ(tried.difference(), "");
}

TEST(Textures, SeededCasesEqualTheReference) {
    for (int index = 0; index < quick_or_long(60, 3000); ++index)
        expect_texture_bytes(make_texture_case(index), index + index / 3);
}

TEST(Textures, UsualJobsEqualTheReference) {
    for (const Case& c : texture_job_cases()) {
        for (const int turn : {2, 5}) expect_texture_bytes(c, turn);
    }
}

// Such texels make the tile narrow, and its pieces divide rows that those of a tile for buffers do not.
TEST(Textures, TexelsOfFourBytesGoToBuffersOfAnyAlignment) {
    const TexelFormat words = texels(TexelFormat::Kind::integer, {32});
    for (const char* to : {"bgra", "nv12", "gray", "rgb24"}) {
        for (const int misalignment : {0, 1, 4}) {
            Case c = plain_case({"rgba", 86, 4}, {to});
            c.destination_placement.misalignment = misalignment;
            TextureCase tried(c, 0, {&words, 1});
            ASSERT_NO_THROW(interpret_case(tried, {&words, 1}, Passes::all)) << to << " at " << misalignment;
            EXPECT_EQ(tried.difference(), "") << to << " at " << misalignment;
        }
    }
}

// Pairs of rows and staged reads each have a way of their own at a row's end, and beside a neighbouring warp.
TEST(Textures, RowsOfAnyLengthAndCountEqualTheReference) {
    for (const auto& [from, to] : {std::pair{"nv12", "bgra"}, {"bgra", "nv12"}, {"yuv440p12be", "yuv422p10le"}}) {
        for (const int width : {130, 131, 132, 260, 272}) {
            for (const int turn : {2, 5}) expect_texture_bytes(plain_case({from, width, 3 + width % 7}, {to}), turn);
        }
    }
}

TEST(Textures, TheLeastSharedMemoryIsEnoughForTheLargestTiles) {
    const auto usual_texels = [](const Format& format, TexelFormat::Kind kind, std::span<TexelFormat> planes) {
        for (int plane = 0; plane < format.plane_count; ++plane) {
            const int bytes = std::gcd(format.planes[plane].block_bytes, 4);
            planes[plane] = kind == TexelFormat::Kind::untyped ? TexelFormat{kind, static_cast<uint8_t>(bytes)}
                                                               : texels(kind, {static_cast<uint8_t>(8 * bytes)});
        }
    };
    constexpr std::array kLarge{"rgbaf32le", "gbrapf32le", "r12l", "v210", "yuva420p16le", "yuv410p"};
    for (const char* from : kLarge) {
        for (const char* to : kLarge) {
            const bool has_fields = std::string_view(from) != "yuv410p" && std::string_view(to) != "yuv410p";
            const Converter converter({.format = from, .width = 96, .height = 8, .siting = Siting::center}, {to},
                                      {.backend = Backend::reference, .interlaced = has_fields});
            const Plan& plan = plan_of(converter);
            for (const auto kind : {TexelFormat::Kind::untyped, TexelFormat::Kind::integer}) {
                TexelFormats formats;
                usual_texels(*plan.source.format, kind, formats.source);
                usual_texels(*plan.destination.format, kind, formats.destination);
                for (const bool aligned : {true, false}) {
                    const kernel::Tile tile = kernel::choose_tile(plan, aligned, formats);
                    EXPECT_NO_THROW(kernel::Program(plan, tile, false, kLeastSharedBytes)) << from << " to " << to;
                }
            }
        }
    }
}

TEST(Textures, FloatChannelsHoldOnlyFloats) {
    const TexelFormat halves = texels(TexelFormat::Kind::real, {16, 16, 16, 16});
    for (const char* name : {"rgba64le", "rgbaf16be", "rgbaf32le"}) {
        TextureCase tried(plain_case({name, 4, 4}, {"rgba"}), 0,
                          std::array{TexelFormat{TexelFormat::Kind::untyped, 8}});
        EXPECT_THROW(interpret_case(tried, {&halves, 1}, Passes::none), Error) << name;
    }
}

TEST(Textures, EveryCodeSurvivesItsChannel) {
    for (const TexelFormat& format : typed_formats()) {
        EXPECT_EQ(differences_in_every_code(format,
                                            [&](TextureCase& tried) {
                                                interpret_case(tried, {&format, 1}, Passes::none);
                                            }),
                  "");
    }
}

}  // namespace
}  // namespace pixmill::test
