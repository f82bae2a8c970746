/* Boxes that change with every call, and where a converter puts the picture. pixmill.h gives the conventions. */
#ifndef PIXMILL_GEOMETRY_H
#define PIXMILL_GEOMETRY_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include "pixmill/pixmill.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PIXMILL_MAX_BOX_EDGE 262144

/* A window of one source frame, in pixel edges of the upright picture, which are rounded to 1/256. What lies outside
 * the frame becomes border. So does all of a box that is empty, reversed or not finite, that has an edge further than
 * PIXMILL_MAX_BOX_EDGE from 0, or whose frame does not exist. */
typedef struct pixmill_box {
    float x0;
    float y0;
    float x1;
    float y1;
    int32_t frame;  /* An index into the sources. */
    int32_t mirror; /* Nonzero swaps the box's left and right, before the converter's own turn. */
} pixmill_box;

typedef struct pixmill_size {
    int32_t width;
    int32_t height;
} pixmill_size;

/* All frames are in one kind of memory, and no destination overlaps a source. */
typedef struct pixmill_box_batch {
    size_t struct_size;
    const pixmill_frame* sources; /* Steps by its first element's struct_size. */
    const pixmill_size* sizes;    /* One for each source, or null if all have the converter's source size. */
    size_t source_count;
    const pixmill_box* boxes;
    size_t box_count;
    const pixmill_frame* destination; /* The first box's. */
    int64_t destination_step;  /* Bytes from one destination to the next, in every plane; 0 is a whole frame's. */
    pixmill_memory box_memory; /* Of `boxes`: the host, or the frames' own. */
    int32_t reserved;          /* Zero. */
} pixmill_box_batch;

/* A converter that runs only batches of boxes. The options apply to each box as they would to a crop. The source's
 * size may be 0 if every batch gives `sizes`. Refused with fields, lanczos, a crop, or PIXMILL_BORDER_NONE. */
PIXMILL_API pixmill_status pixmill_converter_create_boxes(const pixmill_image* source, const pixmill_image* destination,
                                                          const pixmill_options* options,
                                                          pixmill_converter** converter);

/* Converts where the frames live, in host or CUDA memory, and waits. */
PIXMILL_API pixmill_status pixmill_convert_boxes(const pixmill_converter* converter, const pixmill_box_batch* batch);

typedef struct pixmill_placement {
    size_t struct_size;
    pixmill_rect window;  /* In the source. */
    pixmill_rect picture; /* Where the window lands in the destination, which it may overhang. */
    pixmill_rect visible; /* The part of that which is written. */
    /* A point's x becomes [0] x + [1] y + [2], and its y becomes [3] x + [4] y + [5]. */
    double to_destination[6];
    double to_source[6];
} pixmill_placement;

/* `box` is in host memory, and is null unless the converter runs boxes. One that gives only border is refused. */
PIXMILL_API pixmill_status pixmill_converter_placement(const pixmill_converter* converter, const pixmill_box* box,
                                                       pixmill_placement* placement);

typedef int32_t pixmill_direction;
enum { PIXMILL_TO_DESTINATION = 0, PIXMILL_TO_SOURCE = 1 };

/* Maps `count` points, each x and y, in place. */
PIXMILL_API pixmill_status pixmill_map_points(const pixmill_placement* placement, pixmill_direction direction,
                                              float* points, size_t count);

/* The same for boxes, each x0, y0, x1 and y1. The lesser edges come first again after a turn. Nothing is clipped. */
PIXMILL_API pixmill_status pixmill_map_boxes(const pixmill_placement* placement, pixmill_direction direction,
                                             float* boxes, size_t count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
