/* What an algorithm is given, and what it must provide. */
#ifndef PTC_PROBLEM_H
#define PTC_PROBLEM_H

#include "analysis/cost_model.h"
#include "embeddings/embedding.h"
#include "op.h"
#include "schedule.h"

typedef enum ptc_key_kind { PTC_KEY_SIGNED, PTC_KEY_UNSIGNED, PTC_KEY_FLOATING } ptc_key_kind;

/* One member's view of a call, in packed bytes. A buffer of blocks holds them back to back, in
 * member order. A bcast and a sort have PTC_AREA_OUTPUT alone. */
typedef struct ptc_problem {
    ptc_operation operation;
    int32_t size;  /* of the group */
    bool petersen; /* the members are 2^k whole modules of an hp guest, in order */
    int32_t member;
    int32_t root;       /* 0 if the operation has none */
    int64_t bytes;      /* the vector, or a block; with `varying`, a typical block */
    int64_t item_bytes; /* at least 1; a reduction may cut its vector only between items */
    bool commutative;
    bool in_place; /* a reduction's operand is in the output; a scatter's root has no output */

    bool varying;                 /* a v form, or a sort */
    int64_t own_bytes;            /* this member's block or keys */
    const int64_t *input_starts;  /* size + 1 offsets where an area has blocks and they vary */
    const int64_t *output_starts; /* likewise */
    ptc_key_kind key_kind;

    /* For the native algorithms. The embedding is NULL unless the members are all its vertices, in
     * order, and their messages cross the machine's links. */
    const ptc_embedding *embedding;
    ptc_link_figures figures;
    bool native; /* ptc_algorithm_choose takes a native algorithm if one applies */
} ptc_problem;

/* Whether they are the same, as far as the choice of an algorithm can tell. */
static inline bool ptc_problems_choose_alike(const ptc_problem *one, const ptc_problem *other) {
    return one->operation == other->operation && one->size == other->size &&
           one->petersen == other->petersen && one->root == other->root &&
           one->bytes == other->bytes && one->item_bytes == other->item_bytes &&
           one->commutative == other->commutative && one->varying == other->varying &&
           one->embedding == other->embedding && one->native == other->native;
}

/* Of the blocks first to end - 1, where `starts` are the problem's or NULL for equal blocks. */
static inline int64_t ptc_blocks_bytes(const ptc_problem *problem, const int64_t *starts,
                                       int32_t first, int32_t end) {
    return starts ? starts[end] - starts[first] : (end - first) * problem->bytes;
}

/* What the cost functions assume of a message between guest neighbours. */
typedef struct ptc_cost_terms {
    ptc_link_figures figures;
    int32_t hops;
    int32_t load; /* messages on its busiest link in a round */
    bool crowded; /* ranks share cores, so that everyone's bytes take everyone's time */
    const ptc_algorithm_choice *choices; /* the embedding's, which go before any cost */
    int32_t choice_count;
} ptc_cost_terms;

typedef struct ptc_cost {
    double time_us;        /* an estimate, to choose by */
    double messages;       /* of all members together */
    double bytes;          /* likewise; exact if the vector divides evenly among the members */
    double combined_bytes; /* by the busiest member. It counts in the choice, not in `time_us`. */
} ptc_cost;

typedef struct ptc_algorithm {
    ptc_operation operation;
    const char *name;
    const char *summary;
    /* NULL if it always applies. Every member must get the same answer. */
    ptc_status (*applies)(const ptc_problem *problem, ptc_error *error);
    /* Appends this member's steps. Only a `varying` problem has stages and needs memory. */
    void (*build)(const ptc_problem *problem, ptc_schedule *schedule);
    /* Reads only what all members agree on. A sort's cost is for equal blocks of random keys. */
    ptc_cost (*cost)(const ptc_problem *problem, const ptc_cost_terms *terms);
    bool native; /* it is made for the machine's links, and not for the guest's edges */
    /* 0, or the largest group whose schedules a prediction can hold in memory all at once. */
    int32_t most_predicted_members;
} ptc_algorithm;

/* The block by which an algorithm is chosen where no member knows all the sizes. */
enum { PTC_GUESSED_BLOCK_BYTES = 4096 };

/* A problem's `petersen`. `vertices` is NULL for the first `size` in order. */
bool ptc_are_whole_modules(const ptc_network *guest, const ptc_vertex *vertices, int32_t size);

#endif
