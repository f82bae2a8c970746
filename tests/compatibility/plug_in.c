/* A C client of the first release. It passes the structs in both directions, where AddressSanitizer sees their ends. */
#include <pixmill/interop.h>
#include <pixmill/stream.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) \
    if (!(condition)) return puts(pixmill_last_error()), __LINE__

static const uint8_t kWhiteAndBlack[] = {128, 235, 128, 16};
static const uint8_t kExpected[] = {255, 255, 255, 0, 0, 0};

static pixmill_image image_of(const char* format) {
    pixmill_image image = PIXMILL_INIT(pixmill_image);
    image.format = format;
    image.width = 2;
    image.height = 1;
    return image;
}

static int describes_formats_and_frames(void) {
    pixmill_format_info format = PIXMILL_INIT(pixmill_format_info);
    CHECK(pixmill_format_describe("NV12", &format) == PIXMILL_OK);
    CHECK(format.struct_size == sizeof format && format.planes == 2 && format.range == PIXMILL_RANGE_LIMITED);

    pixmill_device_info device = PIXMILL_INIT(pixmill_device_info);
    CHECK(pixmill_device_describe(PIXMILL_BACKEND_CPU, 0, &device) == PIXMILL_OK);
    CHECK(device.backend == PIXMILL_BACKEND_CPU);

    const pixmill_image image = image_of("rgb24");
    pixmill_layout layout = PIXMILL_INIT(pixmill_layout);
    CHECK(pixmill_image_layout(&image, NULL, &layout) == PIXMILL_OK && layout.frame_bytes == 6);

    pixmill_frame frame = PIXMILL_INIT(pixmill_frame);
    pixmill_frame view = PIXMILL_INIT(pixmill_frame);
    pixmill_crop crop = PIXMILL_INIT(pixmill_crop);
    crop.x = crop.width = crop.height = 1;
    CHECK(pixmill_frame_wrap(&image, kExpected, NULL, PIXMILL_MEMORY_HOST, &frame) == PIXMILL_OK);
    CHECK(pixmill_frame_crop(&image, &frame, &crop, &view) == PIXMILL_OK);
    CHECK(view.struct_size == sizeof view && view.planes[0] == kExpected + 3);

    /* This is refused for its kind, which is read only once the size has been accepted. */
    const pixmill_handle handle = PIXMILL_INIT(pixmill_handle);
    const pixmill_allocation allocation = PIXMILL_INIT(pixmill_allocation);
    pixmill_shared_buffer* buffer = NULL;
    CHECK(pixmill_shared_buffer_import(&handle, &allocation, &buffer) == PIXMILL_ERROR_INVALID_ARGUMENT);
    CHECK(strstr(pixmill_last_error(), "struct_size") == NULL);
    return 0;
}

static int converts_through_a_queue(const pixmill_converter* converter, const pixmill_image* from,
                                    const pixmill_image* to) {
    pixmill_pool_options pool_options = PIXMILL_INIT(pixmill_pool_options);
    pool_options.frames = 1;
    pixmill_pool* pool = NULL;
    pixmill_frame source = PIXMILL_INIT(pixmill_frame);
    pixmill_frame destination = PIXMILL_INIT(pixmill_frame);
    CHECK(pixmill_frame_wrap(from, kWhiteAndBlack, NULL, PIXMILL_MEMORY_HOST, &source) == PIXMILL_OK);
    CHECK(pixmill_pool_create(to, &pool_options, &pool) == PIXMILL_OK);
    CHECK(pixmill_pool_acquire(pool, 1, &destination) == PIXMILL_OK);

    pixmill_queue_options queue_options = PIXMILL_INIT(pixmill_queue_options);
    queue_options.depth = 2;
    pixmill_queue* queue = NULL;
    CHECK(pixmill_queue_create(converter, &queue_options, &queue) == PIXMILL_OK);
    CHECK(pixmill_queue_submit(queue, &source, &destination, NULL) == PIXMILL_OK);
    CHECK(pixmill_queue_wait(queue, 0) == PIXMILL_OK);
    CHECK(memcmp(destination.planes[0], kExpected, sizeof kExpected) == 0);

    pixmill_queue_info queue_info = PIXMILL_INIT(pixmill_queue_info);
    pixmill_stats stats = PIXMILL_INIT(pixmill_stats);
    CHECK(pixmill_queue_describe(queue, &queue_info) == PIXMILL_OK && queue_info.finished == 1 &&
          queue_info.depth == 2);
    CHECK(pixmill_converter_stats(converter, &stats) == PIXMILL_OK && stats.frames == 1);
    CHECK(pixmill_pool_release(pool, &destination) == PIXMILL_OK);
    pixmill_queue_destroy(queue);
    pixmill_pool_destroy(pool);
    return 0;
}

static int makes_a_converter_from_copies_of_anothers_images(void) {
    const pixmill_image from = image_of("uyvy422");
    const pixmill_image to = image_of("rgb24");
    pixmill_options options = PIXMILL_INIT(pixmill_options);
    options.backend = PIXMILL_BACKEND_CPU;
    options.timings = 1;
    pixmill_converter* first = NULL;
    pixmill_converter_info info = PIXMILL_INIT(pixmill_converter_info);
    CHECK(pixmill_converter_create(&from, &to, &options, &first) == PIXMILL_OK);
    CHECK(pixmill_converter_describe(first, &info) == PIXMILL_OK);

    const pixmill_image source = *info.source;
    const pixmill_image destination = *info.destination;
    CHECK(source.struct_size == sizeof source && source.matrix == PIXMILL_MATRIX_BT709);
    CHECK(destination.struct_size == sizeof destination && destination.range == PIXMILL_RANGE_FULL);
    pixmill_converter* second = NULL;
    CHECK(pixmill_converter_create(&source, &destination, &options, &second) == PIXMILL_OK);
    const int line = converts_through_a_queue(second, &source, &destination);
    pixmill_converter_destroy(first);
    pixmill_converter_destroy(second);
    return line;
}

int failed_line(void) {
    const int line = describes_formats_and_frames();
    return line != 0 ? line : makes_a_converter_from_copies_of_anothers_images();
}
