#include "failure.h"
#include "file_readers.h"
#include "statistics_file.h"

static ptc_status add_entry(const char *path, size_t index, json_t *entry, ptc_link_list *list,
                            ptc_error *error) {
    json_int_t from = 0;
    json_int_t to = 0;
    double bytes = 0;
    double messages = 1;
    if (json_unpack(entry, "{s:I, s:I, s:F, s?F}", "from", &from, "to", &to, "bytes", &bytes,
                    "messages", &messages) != 0 ||
        from < 0 || to < 0 || from >= list->node_count || to >= list->node_count || bytes < 0) {
        return PTC_FAIL(
            error, PTC_ERR_INPUT,
            "the statistics file '%s' is damaged: traffic[%zu] needs \"from\" and \"to\" "
            "between 0 and %d, and \"bytes\" of 0 or more; save it again",
            path, index, list->node_count - 1);
    }
    if (from == to || (bytes == 0 && messages == 0)) {
        return PTC_OK;
    }
    return ptc_link_list_add(list, (ptc_node)from, (ptc_node)to, bytes, error);
}

ptc_status ptc_traffic_read(const char *path, ptc_link_list *list, ptc_error *error) {
    json_t *document = NULL;
    PTC_TRY(ptc_statistics_load(path, NULL, &document, NULL, error));
    json_int_t ranks = json_integer_value(json_object_get(document, "ranks"));
    const json_t *traffic = json_object_get(document, "traffic");
    ptc_status status = PTC_OK;
    if (ranks < 1 || ranks > PTC_MAX_NODES || !json_is_array(traffic)) {
        status = PTC_FAIL(error, PTC_ERR_INPUT,
                          "'%s' is no statistics file: it needs \"ranks\", from 1 to %d, and the "
                          "list \"traffic\"; make one with ptcube run --stats",
                          path, PTC_MAX_NODES);
    }
    list->node_count = (int32_t)ranks;
    list->weighted = true;
    for (size_t i = 0; status == PTC_OK && i < json_array_size(traffic); i++) {
        status = add_entry(path, i, json_array_get(traffic, i), list, error);
    }
    json_decref(document);
    return status;
}
