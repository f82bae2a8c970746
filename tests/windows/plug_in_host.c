/* Treats pixmill.dll as an application treats a plug-in: loads it, converts on several threads and unloads it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "pixmill/pixmill.h"

#define CALL(library, name) ((__typeof__(&name))(void (*)(void))GetProcAddress(library, #name))

enum { WIDTH = 3840, HEIGHT = 2160 };

static int convert_once(unsigned char* rgba, unsigned char* bgra) {
    const HMODULE library = LoadLibraryA("pixmill.dll");
    if (!library) return 0;
    const pixmill_image from = {.struct_size = sizeof from, .format = "rgba", .width = WIDTH, .height = HEIGHT};
    const pixmill_image to = {.struct_size = sizeof to, .format = "bgra"};
    const pixmill_options options = {.struct_size = sizeof options, .backend = PIXMILL_BACKEND_CPU, .threads = 4};
    const pixmill_frame source = {.struct_size = sizeof source, .planes = {rgba}};
    const pixmill_frame destination = {.struct_size = sizeof destination, .planes = {bgra}};
    pixmill_converter* converter = NULL;
    const int converted = CALL(library, pixmill_converter_create)(&from, &to, &options, &converter) == PIXMILL_OK &&
                          CALL(library, pixmill_convert)(converter, &source, &destination) == PIXMILL_OK;
    CALL(library, pixmill_converter_destroy)(converter);
    return FreeLibrary(library) && converted;
}

int main(void) {
    const size_t last = 4 * (WIDTH * HEIGHT - 1);
    unsigned char* rgba = calloc(last + 4, 1);
    unsigned char* bgra = calloc(last + 4, 1);
    for (int round = 1; round <= 2; ++round) {
        rgba[last] = round;
        if (!convert_once(rgba, bgra) || bgra[last + 2] != round) return 1;
    }
    return 0;
}
