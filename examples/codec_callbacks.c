/* The two callbacks of a JPEG 2000 codec on the GPU, in C. The codec hands over device memory and a stream, and keeps
 * 12-bit samples at the top of 16-bit words; the SDI side has r12l. A callback may only launch work.
 *
 *     example_codec WIDTH HEIGHT        takes a frame there and back, and checks it; needs CUDA */
#include <pixmill/cuda.h>
#include <pixmill/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Hooks {
    pixmill_image packed;
    pixmill_image words;
    pixmill_converter* unpack;
    pixmill_converter* pack;
} Hooks;

/* Does all that is slow. A null context is the current one. Call hooks_close whatever this returns. */
static pixmill_status hooks_open(Hooks* hooks, int width, int height, struct CUctx_st* context) {
    const pixmill_image packed = {.struct_size = sizeof packed, .format = "r12l", .width = width, .height = height};
    *hooks = (Hooks){.packed = packed, .words = packed};
    hooks->words.format = "rgb12msble";
    pixmill_status status = pixmill_converter_create(&hooks->packed, &hooks->words, NULL, &hooks->unpack);
    if (status == PIXMILL_OK) status = pixmill_converter_create(&hooks->words, &hooks->packed, NULL, &hooks->pack);
    if (status == PIXMILL_OK) status = pixmill_cuda_prepare(hooks->unpack, context);
    if (status == PIXMILL_OK) status = pixmill_cuda_prepare(hooks->pack, context);
    return status;
}

static void hooks_close(Hooks* hooks) {
    pixmill_converter_destroy(hooks->unpack);
    pixmill_converter_destroy(hooks->pack);
}

static pixmill_frame frame_at(void* data, pixmill_memory memory) {
    return (pixmill_frame){.struct_size = sizeof(pixmill_frame), .planes = {data}, .memory = memory};
}

static pixmill_status launch(const pixmill_converter* converter, void* in, void* out, struct CUstream_st* stream) {
    const pixmill_frame source = frame_at(in, PIXMILL_MEMORY_CUDA);
    const pixmill_frame destination = frame_at(out, PIXMILL_MEMORY_CUDA);
    return pixmill_cuda_enqueue(converter, &source, &destination, 1, stream);
}

static pixmill_status before_encoding(void* hooks, void* in, void* out, struct CUstream_st* stream) {
    return launch(((Hooks*)hooks)->unpack, in, out, stream);
}

static pixmill_status after_decoding(void* hooks, void* in, void* out, struct CUstream_st* stream) {
    return launch(((Hooks*)hooks)->pack, in, out, stream);
}

/* ---- The rest stands for the codec. ---- */

static void must(pixmill_status status) {
    if (status == PIXMILL_OK) return;
    fprintf(stderr, "%s\n", pixmill_last_error());
    exit(1);
}

static void* allocate(const pixmill_image* image, pixmill_storage storage, size_t* bytes) {
    pixmill_layout layout = PIXMILL_INIT(pixmill_layout);
    void* data = NULL;
    must(pixmill_image_layout(image, NULL, &layout));
    *bytes = (size_t)layout.frame_bytes;
    must(pixmill_memory_allocate(storage, 0, *bytes, &data));
    return data;
}

int main(int count, char** arguments) {
    if (count != 3) {
        fputs("usage: example_codec WIDTH HEIGHT\n", stderr);
        return 2;
    }
    Hooks hooks;
    must(hooks_open(&hooks, atoi(arguments[1]), atoi(arguments[2]), NULL));
    size_t bytes = 0;
    void* on_sdi = allocate(&hooks.packed, PIXMILL_STORAGE_CUDA, &bytes);
    void* in_codec = allocate(&hooks.words, PIXMILL_STORAGE_CUDA, &bytes);
    void* decoded = allocate(&hooks.packed, PIXMILL_STORAGE_CUDA, &bytes);
    uint16_t* picture = allocate(&hooks.words, PIXMILL_STORAGE_PAGEABLE, &bytes);
    void* result = allocate(&hooks.words, PIXMILL_STORAGE_PAGEABLE, &bytes);
    for (size_t sample = 0; sample < bytes / 2; ++sample) picture[sample] = (uint16_t)(sample * 7 << 4);

    const pixmill_frame ends[] = {frame_at(picture, PIXMILL_MEMORY_HOST), frame_at(on_sdi, PIXMILL_MEMORY_CUDA),
                                  frame_at(decoded, PIXMILL_MEMORY_CUDA), frame_at(result, PIXMILL_MEMORY_HOST)};
    must(pixmill_convert(hooks.pack, &ends[0], &ends[1]));
    must(before_encoding(&hooks, on_sdi, in_codec, NULL));
    must(after_decoding(&hooks, in_codec, decoded, NULL));
    must(pixmill_convert(hooks.unpack, &ends[2], &ends[3])); /* Follows the default stream, and waits. */

    const int same = memcmp(picture, result, bytes) == 0;
    puts(same ? "every sample came back" : "the samples differ");
    void* const buffers[] = {on_sdi, in_codec, decoded, picture, result};
    for (size_t index = 0; index < sizeof buffers / sizeof *buffers; ++index)
        must(pixmill_memory_release(buffers[index]));
    hooks_close(&hooks);
    return same ? 0 : 1;
}
