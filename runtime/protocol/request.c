#include "request.h"

ptc_status ptc_request_create(ptc_runtime *runtime, ptc_request **request) {
    *request = ptc_request_take(runtime);
    return *request ? PTC_OK : PTC_ERR_MEMORY;
}

void ptc_request_keep_memo(ptc_request *request, uintptr_t *memo) {
    if (request->memo) {
        *request->memo = 0;
    }
    request->memo = memo;
}

void ptc_request_complete(ptc_runtime *runtime, ptc_request *request, ptc_status status) {
    request->status = status;
    ptc_request_finish_part(runtime, request);
}

void ptc_request_set_receipt(ptc_request *request, ptc_receipt receipt) {
    request->receipt = receipt;
}

ptc_request_counts ptc_runtime_request_counts(const ptc_runtime *runtime) {
    return runtime->requests->counts;
}

bool ptc_request_done(const ptc_request *request) {
    return request->unfinished == 0;
}

ptc_status ptc_request_result(const ptc_request *request, ptc_receipt *receipt) {
    if (receipt) {
        *receipt = request->receipt;
    }
    return request->status;
}

void ptc_request_release(ptc_runtime *runtime, ptc_request *request) {
    ptc_request_keep_memo(request, NULL);
    request->released = true;
    if (ptc_request_done(request)) {
        ptc_request_recycle(runtime, request);
    }
}

void ptc_request_then(ptc_runtime *runtime, ptc_request *request, ptc_callback *callback,
                      void *context) {
    request->callback = callback;
    request->context = context;
    if (ptc_request_done(request)) {
        ptc_list_append(&runtime->requests->callbacks, &request->entry);
    }
}

void ptc_request_run_callback(ptc_runtime *runtime) {
    ptc_request *request = PTC_LIST_ITEM(runtime->requests->callbacks.next, ptc_request, entry);
    ptc_list_remove(&request->entry);
    bool nested = runtime->requests->in_callback;
    runtime->requests->in_callback = true;
    request->callback(request->context, request->status, &request->receipt);
    runtime->requests->in_callback = nested;
    ptc_request_recycle(runtime, request);
}
