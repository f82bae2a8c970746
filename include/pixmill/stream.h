/* Frames in flight: memory that a GPU reaches quickly, pools of frames, queues, and what they cost.
 * pixmill.h has the conventions, and docs/streaming.md the whole picture. */
#ifndef PIXMILL_STREAM_H
#define PIXMILL_STREAM_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include "pixmill/pixmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Memory ---- */

/* Frames in the first two are PIXMILL_MEMORY_HOST. Asking for either of the last two starts CUDA.
 * Any thread may release memory. A forked child can use only pageable memory, but can release any. */
typedef int32_t pixmill_storage;
enum {
    PIXMILL_STORAGE_PAGEABLE = 0,
    PIXMILL_STORAGE_PINNED = 1, /* Host memory that every CUDA device reaches without a copy by the CPU. */
    PIXMILL_STORAGE_CUDA = 2    /* In the primary context of the device. */
};

/* The memory is aligned to 256 bytes, and not cleared. Pageable memory ignores `device`. */
PIXMILL_API pixmill_status pixmill_memory_allocate(pixmill_storage storage, int32_t device, size_t bytes, void** data);

/* Pins a long-lived buffer of the caller's where it is. This starts CUDA, and takes as long as several conversions. */
PIXMILL_API pixmill_status pixmill_memory_register(void* data, size_t bytes, int32_t device);

/* Frees what was allocated. Unpins what was registered, which its owner may free only then. Accepts null. */
PIXMILL_API pixmill_status pixmill_memory_release(void* data);

/* ---- Pools: frames that are allocated once and used again ---- */

typedef struct pixmill_pool_options {
    size_t struct_size;
    int32_t frames; /* 0 is 4: enough for a queue of the default depth and one frame in the caller's hands. */
    pixmill_storage storage;
    int32_t device;
    int32_t reserved;                    /* Zero. */
    int64_t strides[PIXMILL_MAX_PLANES]; /* Each frame is in one piece, as pixmill_image_layout says for these. */
} pixmill_pool_options;

/* Any number of threads may use one at once. A forked child has a copy, in which the frames that were taken at the fork
 * are still taken. */
typedef struct pixmill_pool pixmill_pool;

/* `options` may be null. */
PIXMILL_API pixmill_status pixmill_pool_create(const pixmill_image* image, const pixmill_pool_options* options,
                                               pixmill_pool** pool);

/* Frees every frame, also those that were not given back. Accepts null. */
PIXMILL_API void pixmill_pool_destroy(pixmill_pool* pool);

/* Takes a frame. If all are taken, waits for one or, where `wait` is 0, gives a frame whose planes are null. */
PIXMILL_API pixmill_status pixmill_pool_acquire(pixmill_pool* pool, int32_t wait, pixmill_frame* frame);

PIXMILL_API pixmill_status pixmill_pool_release(pixmill_pool* pool, const pixmill_frame* frame);

/* ---- Queues: conversions that run while the caller goes on ---- */

typedef struct pixmill_queue_options {
    size_t struct_size;
    int32_t depth;          /* The most jobs that are not yet finished, up to 1024; 0 is 3 for each device. */
    int32_t device_count;   /* With `devices`: host frames go to these GPUs in turn, in place of the converter's. */
    const int32_t* devices; /* The converter must name a GPU back end. */
} pixmill_queue_options;

/* Any number of threads may use one at once. Exit waits for its jobs. In a forked child, which has none of its threads,
 * every call on it gives PIXMILL_ERROR_UNAVAILABLE and destroying it returns at once; a new queue works there. */
typedef struct pixmill_queue pixmill_queue;

/* A queue's jobs are numbered from 1 in the order of submission, and reach each stage in that order. */
typedef uint64_t pixmill_job;

/* `options` may be null. The converter may be destroyed before its queues. */
PIXMILL_API pixmill_status pixmill_queue_create(const pixmill_converter* converter,
                                                const pixmill_queue_options* options, pixmill_queue** queue);

/* Finishes the jobs that were submitted, then frees the queue. Accepts null. */
PIXMILL_API void pixmill_queue_destroy(pixmill_queue* queue);

/* Adds a job as pixmill_convert takes it, after waiting for room if the queue is full. `job` may be null.
 * Jobs overlap in time, so no destination may be a frame of another job that is not yet finished.
 * A job that fails ends the queue: it and all later jobs report the failure, and so does any further submission. */
PIXMILL_API pixmill_status pixmill_queue_submit(pixmill_queue* queue, const pixmill_frame* source,
                                                const pixmill_frame* destination, pixmill_job* job);

/* Waits until the job's source will not be read again, which also holds if the job has failed. */
PIXMILL_API pixmill_status pixmill_queue_wait_source_released(pixmill_queue* queue, pixmill_job job);

/* Waits until the job is finished, and gives its status. Job 0 is the latest that was submitted, if any. */
PIXMILL_API pixmill_status pixmill_queue_wait(pixmill_queue* queue, pixmill_job job);

/* The latest job to have reached each stage, or 0. */
typedef struct pixmill_queue_info {
    size_t struct_size;
    pixmill_job submitted;
    pixmill_job source_released;
    pixmill_job finished; /* Well or not: pixmill_queue_wait tells which, without waiting. */
    int32_t depth;        /* A submission waits while submitted - finished is this many. */
    int32_t reserved;
} pixmill_queue_info;

PIXMILL_API pixmill_status pixmill_queue_describe(const pixmill_queue* queue, pixmill_queue_info* info);

/* ---- Statistics ---- */

/* Totals over a converter's blocking calls and its queues' jobs. The counts and times are 0 unless
 * pixmill_options.timings is set. Stages overlap, so they can add up to more than `total_ms`. */
typedef struct pixmill_stats {
    size_t struct_size;
    int64_t frames;     /* That were converted, whole or in part. */
    int64_t gpu_frames; /* Those of them that a GPU converted. */
    double upload_ms;
    double convert_ms;
    double download_ms;
    double staging_ms;       /* Copying between pageable and pinned memory, summed over the threads that did it. */
    double waiting_ms;       /* From each submission or call until its work began. */
    double total_ms;         /* From there to its end. */
    double slowest_ms;       /* The largest share of `total_ms` that one frame had. */
    pixmill_backend backend; /* The back end that host frames like the latest take now; never AUTO. */
    int32_t reserved;
    char reason[256]; /* Why, with what AUTO has measured so far. */
} pixmill_stats;

PIXMILL_API pixmill_status pixmill_converter_stats(const pixmill_converter* converter, pixmill_stats* stats);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
