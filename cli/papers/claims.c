#include "claims.h"

#include "failure.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static const double ROUNDING = 1e-9;

bool ptc_claims_go_on(ptc_claims *claims, ptc_status status) {
    if (claims->status == PTC_OK) {
        claims->status = status;
    }
    return claims->status == PTC_OK;
}

ptc_network *ptc_claims_open(ptc_claims *claims, int wanted, ptc_properties *properties,
                             const char *spec_format, ...) {
    char spec[64];
    va_list arguments;
    va_start(arguments, spec_format);
    vsnprintf(spec, sizeof spec, spec_format, arguments);
    va_end(arguments);
    ptc_network *network = NULL;
    if (claims->status != PTC_OK ||
        !ptc_claims_go_on(claims, ptc_machine_create(spec, NULL, &network, claims->error))) {
        return NULL;
    }
    ptc_status status = ptc_network_properties(network, wanted, properties, claims->error);
    if (status == PTC_OK &&
        ((wanted & PTC_WANT_DISTANCES && properties->distances_omitted) ||
         (wanted & PTC_WANT_CONNECTIVITY && properties->connectivity_omitted))) {
        status = PTC_FAIL(claims->error, PTC_ERR_SYSTEM, "%s is too large to measure", spec);
    }
    if (!ptc_claims_go_on(claims, status)) {
        ptc_network_destroy(network);
        return NULL;
    }
    claims->network = network->spec;
    return network;
}

/* After the last row of the same claim, so that its sizes stand together. */
static size_t place_of(const json_t *rows, const char *claim) {
    for (size_t place = json_array_size(rows); place > 0; place--) {
        const json_t *other = json_object_get(json_array_get(rows, place - 1), "claim");
        if (strcmp(json_string_value(other), claim) == 0) {
            return place;
        }
    }
    return json_array_size(rows);
}

static void add_row(ptc_claims *claims, const char *claim, json_t *stated, json_t *computed,
                    bool holds) {
    json_t *row = json_pack("{s:s, s:s, s:s, s:o, s:o, s:b}", "paper", claims->paper, "claim",
                            claim, "network", claims->network, "stated", stated, "computed",
                            computed, "holds", holds);
    if (json_array_insert_new(claims->rows, place_of(claims->rows, claim), row) != 0) {
        ptc_claims_go_on(claims, PTC_FAIL_MEMORY(claims->error));
    }
}

static json_t *number(double value) {
    return fabs(value - round(value)) < ROUNDING ? json_integer(llround(value)) : json_real(value);
}

static void add_numbers(ptc_claims *claims, const char *claim, double stated, double computed,
                        bool holds) {
    if (claims->status == PTC_OK) {
        add_row(claims, claim, number(stated), number(computed), holds);
    }
}

void ptc_claim_equal(ptc_claims *claims, const char *claim, double stated, double computed) {
    add_numbers(claims, claim, stated, computed, fabs(stated - computed) < ROUNDING);
}

void ptc_claim_at_most(ptc_claims *claims, const char *claim, double stated, double computed) {
    add_numbers(claims, claim, stated, computed, computed <= stated);
}

void ptc_claim_about(ptc_claims *claims, const char *claim, double stated, double computed) {
    add_numbers(claims, claim, stated, computed, fabs(stated - computed) <= stated / 4);
}

void ptc_claim_route(ptc_claims *claims, const char *claim, const char *stated,
                     const ptc_network *network, const ptc_route *computed) {
    if (claims->status != PTC_OK) {
        return;
    }
    char text[1024] = "";
    for (int32_t i = 0; i <= computed->hops; i++) {
        char label[PTC_LABEL_CAPACITY];
        ptc_network_label(network, computed->nodes[i], label);
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s", i ? "-" : "", label);
    }
    add_row(claims, claim, json_string(stated), json_string(text), strcmp(stated, text) == 0);
}

ptc_node ptc_claims_node(ptc_claims *claims, const ptc_network *network, const char *label) {
    ptc_node node = 0;
    bool found =
        claims->status == PTC_OK &&
        ptc_claims_go_on(claims, ptc_network_parse_node(network, label, &node, claims->error));
    return found ? node : 0;
}
