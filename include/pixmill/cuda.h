/* Converting CUDA device frames on the caller's stream. Needs no CUDA header, and pixmill links no CUDA library.
 * No call or thread of pixmill's disturbs a CUDA graph that the application is capturing, in any capture mode. */
#ifndef PIXMILL_CUDA_H
#define PIXMILL_CUDA_H

#include "pixmill/geometry.h"
#include "pixmill/pixmill.h"
#include "pixmill/texture.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUarray_st;  /* A CUarray points to one, as does a cudaArray_t after a cast. */
struct CUctx_st;    /* So does a CUcontext. */
struct CUstream_st; /* And a CUstream or a cudaStream_t; null is the default stream. */

/* Puts the conversion of `count` device frames on `stream` and returns without waiting. The work runs in the context
 * that owns the memory, and the thread's current context is left as found. A kernel is compiled on its first use
 * unless pixmill_cuda_prepare came before. The frames of a batch run in no set order, so no destination may be
 * another's source. Both arrays step by their first element's struct_size. Nothing is launched unless every plane
 * starts and ends in memory that the driver knows, and all frames and the stream belong to one GPU. Exit does not wait
 * for the caller's streams. */
PIXMILL_API pixmill_status pixmill_cuda_enqueue(const pixmill_converter* converter, const pixmill_frame* sources,
                                                const pixmill_frame* destinations, size_t count,
                                                struct CUstream_st* stream);

/* The same for a range of one frame's rows, as in pixmill_convert_rows. */
PIXMILL_API pixmill_status pixmill_cuda_enqueue_rows(const pixmill_converter* converter, const pixmill_frame* source,
                                                     const pixmill_frame* destination, int32_t first_row, int32_t rows,
                                                     struct CUstream_st* stream);

/* The same for a batch of boxes. Boxes in host memory are read before the call returns, and those in device memory when
 * the stream gets to them, so a captured graph follows their changes. */
PIXMILL_API pixmill_status pixmill_cuda_enqueue_boxes(const pixmill_converter* converter,
                                                      const pixmill_box_batch* batch, struct CUstream_st* stream);

/* Compiles and loads every kernel that the converter can need for buffers in `context`, and uploads its weights. From
 * then on, enqueueing those there only launches: it never waits, allocates or compiles, and can be captured in a CUDA
 * graph. Enqueued work may outlive its converter, but a graph of one that resizes, turns or places must not.
 * A null context is the thread's current one or, failing that, the primary context of pixmill_options.device. */
PIXMILL_API pixmill_status pixmill_cuda_prepare(const pixmill_converter* converter, struct CUctx_st* context);

/* Makes a texture of 2D arrays: one for each plane, or a planar one such as CU_AD_FORMAT_NV12 for all. They need
 * CUDA_ARRAY3D_SURFACE_LDST, which a graphics API's texture gets from CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST.
 * They belong to `context`, or if that is null to the thread's current one, and so must the streams that work on them.
 * Its frame goes wherever a CUDA frame does, except in a batch of boxes. pixmill_cuda_prepare leaves out the kernels
 * for textures, which are compiled on their first use. */
PIXMILL_API pixmill_status pixmill_cuda_texture_create(struct CUarray_st* const* arrays, size_t count,
                                                       struct CUctx_st* context, pixmill_texture** texture);

/* The PTX of the kernel for one aligned frame, for reading. Needs no driver. The text lives as long as the converter.
 */
PIXMILL_API pixmill_status pixmill_cuda_ptx(const pixmill_converter* converter, const char** text);

#ifdef __cplusplus
}
#endif

#endif
