#include "embedding_record.h"

#include "document.h"
#include "failure.h"

ptc_status ptc_record_networks(json_t *record, const ptc_network *machine, const ptc_network *guest,
                               ptc_error *error) {
    return ptc_document_add(record, error, "{s:o, s:o, s:s, s:i, s:i}", "machine",
                            ptc_json_text(machine->spec), "guest", ptc_json_text(guest->spec),
                            "failures", machine->failures, "vertices", guest->node_count, "edges",
                            guest->link_count);
}

ptc_status ptc_record_embedding(json_t *record, const ptc_embedding *embedding,
                                const ptc_measures *measures, const ptc_tuning *model,
                                ptc_error *error) {
    (void)model;
    PTC_TRY(ptc_document_add(record, error, "{s:o, s:i, s:f, s:i, s:i, s:f, s:[]}", "embedding",
                             ptc_json_text(embedding->name), "dilation", measures->dilation,
                             "mean_dilation", measures->mean_dilation, "congestion",
                             measures->congestion, "round_congestion", measures->round_congestion,
                             "expansion", measures->expansion, "rounds"));
    for (int32_t index = 0; index < measures->round_count; index++) {
        const ptc_round_measures *round = &measures->rounds[index];
        PTC_TRY(ptc_document_append(record, "rounds", error, "{s:i, s:i, s:i, s:f, s:i}", "round",
                                    index, "edges", round->edges, "dilation", round->dilation,
                                    "mean_dilation", round->mean_dilation, "congestion",
                                    round->congestion));
    }
    return PTC_OK;
}
