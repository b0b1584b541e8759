// Brute-force matching of descriptors, as cv::BFMatcher.
//
// A descriptor is a row of an image. Matches are those of an exhaustive search: nearest first by
// their f32 distance, and among equal distances the lower train index first. Indices and distances
// have the same bits on every device. A pair whose distance is NaN or infinite is never a match.
//
// `train` is an array of `sets` images, whose rows are numbered through as if they were stacked.
// With no sets nothing matches. Each image of a batch of queries is matched on its own, against
// that image of each set and mask, or against their only one.
//
// Memory grows with the number of matches, and never with queries times train rows.
//
// Depths: u8, f32; u8 with HAMMING or HAMMING2.
// OpenCV: Exact, but L1 on f32 adds in another order: 7e-7 on 128 random floats.
// Differs: 2^18 train rows or more, a cross-check with masks or several sets, None as the train set
//     and a radius of 0 all work. OpenCV refuses them.
// Differs: A set may be empty or shorter than k. OpenCV loses matches then, or returns garbage.
// Differs: Infinite elements never match. In OpenCV they may, at a distance of NaN or infinity.
#ifndef FOVEAL_MATCH_H
#define FOVEAL_MATCH_H

#include <foveal/image.h>

#define FOV_MATCH_MAX_LENGTH (1 << 20)  // Elements of a descriptor.

typedef enum fov_match_norm {
    FOV_MATCH_L2,
    FOV_MATCH_L2SQR,
    FOV_MATCH_L1,
    FOV_MATCH_HAMMING,   // The bits that differ. Only for u8.
    FOV_MATCH_HAMMING2,  // The pairs of bits that differ. Only for u8.
} fov_match_norm;

typedef struct fov_match_params {
    size_t size;  // Set by FOV_PARAMS.
    fov_match_norm norm;
    // NULL, or one for each set, any of which may be NULL. A mask is u8, with a row for each query
    // and a column for each of the set's rows. Pairs match only where it is not 0.
    const fov_image *const *masks;

    // The rest are for fov_match alone.
    bool has_radius;
    float radius;  // Matches are at most this far.
    // The next two need k = 1, and may be combined.
    // Lowe's test, unless it is 0: keeps the nearest row if distance < ratio * the second nearest's
    // distance in f32, or if there is no second. The second may lie beyond the radius.
    float ratio;
    bool cross_check;  // Keeps the nearest row if the query is also that row's nearest query.
} fov_match_params;

// Finds the k nearest train rows of each query. indices (s32) and distances (f32) have one channel,
// k columns and a row for each query. Where matches run out they hold -1 and infinity. They overlap
// nothing else. params may be NULL. Runs on queue.
// Returns FOV_ERR_SHAPE if lengths differ, or with 2^31 queries or train rows; FOV_ERR_DEPTH if
// depths differ or do not suit the norm.
// Python: cv.BFMatcher, foveal.Matcher
FOV_API fov_status fov_match(fov_queue *queue, const fov_image *query, const fov_image *train,
                             int sets, const fov_image *indices, const fov_image *distances,
                             const fov_match_params *params);

// Lists of matches, end to end. Each image is one row, on the device that made it.
typedef struct fov_matches {
    int32_t count;
    fov_image starts;     // S32. Query i, counted through the batch, has matches starts[i] up to
                          // but not including starts[i + 1].
    fov_image indices;    // S32. This and the next are zeroed structs if count is 0.
    fov_image distances;  // F32.
} fov_matches;

// Finds every train row that is at most `radius` from each query. It waits for the queue once, to
// learn how much to allocate. Errors are those of fov_match, and FOV_ERR_MEMORY for 2^31 matches.
// Python: cv.BFMatcher, foveal.Matcher
// Differs: Ties within a radius go to the lower index. OpenCV gives them in any order.
// Differs: compactResult drops empty lists. cv2 moves them to the end.
FOV_API fov_status fov_match_radius(fov_queue *queue, const fov_image *query,
                                    const fov_image *train, int sets, float radius,
                                    const fov_match_params *params, fov_matches *matches);

// Releases the images and zeroes the struct, which may be NULL.
FOV_API void fov_matches_release(fov_matches *matches);

#endif
