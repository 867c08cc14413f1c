/* An embedding's measures as JSON and as a picture, for `embed` and the report. */
#ifndef PTC_EMBEDDING_RECORD_H
#define PTC_EMBEDDING_RECORD_H

#include "embedding.h"

#include <jansson.h>
#include <stdio.h>

/* Adds machine, guest and failures to `record`. */
ptc_status ptc_record_networks(json_t *record, const ptc_network *machine, const ptc_network *guest,
                               ptc_error *error);

/* Adds the embedding's name, measures and rounds. `model` gives the modelled exchange. */
ptc_status ptc_record_embedding(json_t *record, const ptc_embedding *embedding,
                                const ptc_measures *measures, const ptc_tuning *model,
                                ptc_error *error);

#endif
