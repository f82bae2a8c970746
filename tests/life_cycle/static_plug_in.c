/* Naming one of pixmill's calls makes the linker take its converters, which the scanner then looks up. */
#include "pixmill/pixmill.h"

__attribute__((visibility("default"))) void plug_in_close(pixmill_converter* converter) {
    pixmill_converter_destroy(converter);
}
