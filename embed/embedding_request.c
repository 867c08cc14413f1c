/* From what the user typed to an embedding: defaults, names and files. */
#include "failure.h"
#include "methods.h"
#include "petersen.h"

#include <stdio.h>

static ptc_status create_default_guest(const ptc_network *machine, ptc_network **guest,
                                       ptc_error *error) {
    int32_t room = ptc_network_live_elements(machine);
    bool is_hp = machine->kind == PTC_NETWORK_PT && room >= PTC_PETERSEN_NODES;
    int32_t degree = is_hp ? PTC_PETERSEN_DEGREE : 0;
    for (int32_t vertices = is_hp ? PTC_PETERSEN_NODES : 1; 2 * vertices <= room; vertices *= 2) {
        degree++;
    }
    char spec[32];
    snprintf(spec, sizeof spec, "%s:%d", is_hp ? "hp" : "cube", degree);
    return ptc_guest_create(spec, guest, error);
}

ptc_status ptc_embedding_networks(const ptc_embedding_request *request, ptc_network **machine,
                                  ptc_network **guest, ptc_error *error) {
    PTC_TRY(ptc_machine_create(request->machine ? request->machine : "pt:2x2", request->failures,
                               machine, error));
    ptc_status status = request->guest ? ptc_guest_create(request->guest, guest, error)
                                       : create_default_guest(*machine, guest, error);
    if (status != PTC_OK) {
        ptc_network_destroy(*machine);
        *machine = NULL;
    }
    return status;
}

ptc_status ptc_embedding_build(const ptc_embedding_request *request, ptc_embedding **embedding,
                               ptc_error *error) {
    const ptc_method *method = ptc_method_find(request->embedding ? request->embedding : "paper");
    if (!method) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "unknown embedding '%s'", request->embedding);
    }
    ptc_network *machine = NULL;
    ptc_network *guest = NULL;
    ptc_embedding *made = NULL;
    PTC_TRY(ptc_embedding_networks(request, &machine, &guest, error));
    PTC_TRY(ptc_embedding_create(method->name, machine, guest, &made, error));
    ptc_status status = ptc_method_place(method, machine, guest, made->placement, error);
    if (status == PTC_OK) {
        status = method->build(made, request->tuning, error);
    }
    if (status == PTC_OK) {
        status = ptc_embedding_settle(made, error);
    }
    if (status != PTC_OK) {
        ptc_embedding_destroy(made);
        made = NULL;
    }
    *embedding = made;
    return status;
}
