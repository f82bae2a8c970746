// Making LUTs.
#include "plan/lut.hpp"

#include "api/guard.hpp"

using namespace pixmill;
using namespace pixmill::api;

pixmill_status pixmill_lut_create(const pixmill_lut_tables* tables, pixmill_lut** lut) {
    return guarded([&] {
        required(lut, "place for the LUT") = nullptr;
        *lut = new pixmill_lut{std::make_shared<const Lut>(make_lut(read_struct(tables, "LUT's tables")))};
    });
}

pixmill_status pixmill_lut_parse(const char* text, size_t bytes, pixmill_lut** lut) {
    return guarded([&] {
        required(lut, "place for the LUT") = nullptr;
        if (bytes != 0) required(text, "LUT's text");
        *lut = new pixmill_lut{std::make_shared<const Lut>(parse_cube({text, bytes}))};
    });
}

void pixmill_lut_destroy(pixmill_lut* lut) { delete lut; }
