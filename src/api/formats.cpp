// Asking about formats.
#include "api/guard.hpp"
#include "format/names.hpp"

using namespace pixmill;
using namespace pixmill::api;

size_t pixmill_format_count() { return all_formats().size(); }

const char* pixmill_format_name(size_t index) {
    return index < all_formats().size() ? all_formats()[index].name_text.data() : nullptr;
}

pixmill_status pixmill_format_describe(const char* name, pixmill_format_info* info) {
    return guarded([&] {
        const NamedFormat named = find_format(&required(name, "format's name"));
        const Format& format = *named.format;
        static const char* const kNoAliases = nullptr;
        pixmill_format_info result{};
        result.name = format.name_text.data();
        result.aliases = &kNoAliases;
        result.layout = "";
        result.checked = "";
        result.model = static_cast<pixmill_model>(format.model);
        result.sample = static_cast<pixmill_sample>(format.sample);
        for (int index = 0; index < kComponents; ++index) result.depths[index] = format.components[index].depth;
        result.subsampling_x = format.step_x();
        result.subsampling_y = format.step_y();
        result.planes = format.plane_count;
        for (int index = 0; index < format.plane_count; ++index) {
            result.block_pixels[index] = format.planes[index].block_pixels;
            result.block_bytes[index] = format.planes[index].block_bytes;
        }
        result.bottom_up = format.bottom_up ? 1 : 0;
        result.matrix = static_cast<pixmill_matrix>(named.matrix);
        result.range = static_cast<pixmill_range>(own_range(named));
        write_struct(info, result, "format info");
    });
}
