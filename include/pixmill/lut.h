/* Colour lookup tables, for pixmill_options.lut. pixmill.h gives the conventions. */
#ifndef PIXMILL_LUT_H
#define PIXMILL_LUT_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include "pixmill/pixmill.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PIXMILL_MAX_LUT_1D 65536
#define PIXMILL_MAX_LUT_3D 129
#define PIXMILL_MAX_CUBE_BYTES (256 << 20)

/* The inputs that a table's first and last points stand for, as R, G, B. All zero is 0 to 1. */
typedef struct pixmill_lut_domain {
    float low[3];
    float high[3];
} pixmill_lut_domain;

/* One table or both; the 1D one is then applied first. A row is R, G, B, each of a magnitude up to 1e18. */
typedef struct pixmill_lut_tables {
    size_t struct_size;
    const float* rows_1d; /* size_1d rows, interpolated linearly. */
    const float* rows_3d; /* size_3d cubed rows with red changing fastest, interpolated tetrahedrally. */
    int32_t size_1d;      /* 0 for no such table, else from 2 to the limit above. */
    int32_t size_3d;
    pixmill_lut_domain domain_1d;
    pixmill_lut_domain domain_3d;
} pixmill_lut_tables;

/* The rows are copied. */
PIXMILL_API pixmill_status pixmill_lut_create(const pixmill_lut_tables* tables, pixmill_lut** lut);

/* From the text of a .cube file, which need not end with a null. A refusal names the line. */
PIXMILL_API pixmill_status pixmill_lut_parse(const char* text, size_t bytes, pixmill_lut** lut);

/* Accepts null. Converters that were made with it keep its tables. */
PIXMILL_API void pixmill_lut_destroy(pixmill_lut* lut);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
