#include "clips/sizes.hpp"

namespace pixmill::apps {

const std::vector<NamedSize>& named_sizes() {
    // Where FFmpeg knows a name too, it means the same there.
    static const std::vector<NamedSize> sizes{
        {"qcif", {176, 144}},      {"qvga", {320, 240}},      {"cif", {352, 288}},       {"360p", {640, 360}},
        {"vga", {640, 480}},       {"ntsc", {720, 480}},      {"480p", {720, 480}},      {"480i", {720, 480}},
        {"486i", {720, 486}},      {"pal", {720, 576}},       {"576p", {720, 576}},      {"576i", {720, 576}},
        {"720p", {1280, 720}},     {"hd720", {1280, 720}},    {"1080p", {1920, 1080}},   {"1080i", {1920, 1080}},
        {"hd1080", {1920, 1080}},  {"fhd", {1920, 1080}},     {"2kflat", {1998, 1080}},  {"2kscope", {2048, 858}},
        {"2k", {2048, 1080}},      {"1440p", {2560, 1440}},   {"2160p", {3840, 2160}},   {"uhd", {3840, 2160}},
        {"uhd2160", {3840, 2160}}, {"4kflat", {3996, 2160}},  {"4kscope", {4096, 1716}}, {"4k", {4096, 2160}},
        {"4320p", {7680, 4320}},   {"uhd4320", {7680, 4320}},
    };
    return sizes;
}

}  // namespace pixmill::apps
