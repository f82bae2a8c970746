/* A fresh C99 process converts host frames with the back end auto, and never loads CUDA, whose start takes 0.3 s.
 * Some library must answer to the driver's name; CTest supplies one. */
#include <stdio.h>
#include <string.h>

#include "pixmill/pixmill.h"

#ifdef _WIN32
#include <windows.h>
static int driver_is_loaded(void) { return GetModuleHandleA("nvcuda.dll") != NULL; }
#else
#include <dlfcn.h>
static int driver_is_loaded(void) { return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL; }
#endif

static int fail(const char* problem) {
    fprintf(stderr, "%s\n", problem);
    return 1;
}

int main(void) {
    unsigned char uyvy[] = {0x80, 0x10, 0x80, 0xEB};
    unsigned char yuyv[4] = {0};
    pixmill_image from = PIXMILL_INIT(pixmill_image);
    pixmill_image to = PIXMILL_INIT(pixmill_image);
    pixmill_frame source = PIXMILL_INIT(pixmill_frame);
    pixmill_frame destination = PIXMILL_INIT(pixmill_frame);
    pixmill_converter_info info = PIXMILL_INIT(pixmill_converter_info);
    pixmill_converter* converter = NULL;
    int32_t devices = 0;

    from.format = "uyvy422";
    from.width = 2;
    from.height = 1;
    to.format = "yuyv422";
    source.planes[0] = uyvy;
    destination.planes[0] = yuyv;
    if (pixmill_converter_create(&from, &to, NULL, &converter) != PIXMILL_OK ||
        pixmill_converter_describe(converter, &info) != PIXMILL_OK ||
        pixmill_convert(converter, &source, &destination) != PIXMILL_OK) {
        return fail(pixmill_last_error());
    }
    pixmill_converter_destroy(converter);
    if (memcmp(yuyv, "\x10\x80\xEB\x80", sizeof yuyv) != 0) return fail("the result is wrong");
    if (driver_is_loaded()) return fail("the CUDA driver was loaded");

    pixmill_device_count(PIXMILL_BACKEND_CUDA, &devices);
#ifdef _WIN32
    /* The decoy lies beside this program, where the default search would find it first. */
    if (strstr(pixmill_last_error(), "lacks cuInit") != NULL) return fail("nvcuda.dll came from the program's folder");
    return LoadLibraryA("nvcuda.dll") != NULL ? 0 : fail("there is no decoy, so the checks above prove nothing");
#else
    return driver_is_loaded() ? 0 : fail("asking for CUDA loaded no driver, so the check above proves nothing");
#endif
}
