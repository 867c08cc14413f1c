#include "run/mpi_selector.h"

#include "failure.h"
#include "run/simulated_collectives.h"

#include <simgrid/link.h>
#include <stdlib.h>
#include <string.h>
#include <xbt/config.h>

/* SimGrid has no public way to do these, so they are its C++ functions, by their linker names. */
void smpi_reread_collectives(void) __asm__("_ZN7simgrid4smpi5colls15set_collectivesEv");
void smpi_find_leaders(MPI_Comm comm) __asm__("_ZN7simgrid4smpi4Comm8init_smpEv");
void smpi_set_leaders(MPI_Comm comm,
                      MPI_Comm leaders) __asm__("_ZN7simgrid4smpi4Comm16set_leaders_commEPS1_");
sg_link_t
sg_link_limit_concurrency(sg_link_t link,
                          int limit) __asm__("_ZN7simgrid3s4u4Link21set_concurrency_limitEi");

/* MPI's messages hold all the links of a route at once, so queues would lock whole routes. */
static void share_routers_links(void) {
    static bool are_shared; /* for all ranks */
    if (are_shared) {
        return;
    }
    are_shared = true;
    sg_link_t *links = sg_link_list();
    for (size_t count = sg_link_count(), i = 0; i < count; i++) {
        if (strncmp(sg_link_get_name(links[i]), "router-", strlen("router-")) == 0) {
            sg_link_limit_concurrency(links[i], -1);
        }
    }
    free((void *)links);
}

/* Open MPI's selector finds each host's leader for its k-nomial broadcast, and never uses them. */
void ptc_mpi_selector_prepare(MPI_Comm comm) {
    share_routers_links();
    const char *selector = getenv(PTC_SELECTOR_VARIABLE);
    if (comm == MPI_COMM_NULL || !selector || strcmp(selector, "default") == 0) {
        return;
    }
    if (strcmp(selector, "ompi") == 0) {
        MPI_Comm alone;
        MPI_Comm_dup(MPI_COMM_SELF, &alone);
        smpi_set_leaders(comm, alone);
    } else {
        smpi_find_leaders(comm);
    }
}

/* The setting of an operation overrides the selector, unless it is empty. */
void ptc_mpi_selector_switch(bool on) {
    static bool is_on; /* shared by all ranks, as SimGrid's settings are */
    if (on == is_on) {
        return;
    }
    is_on = on;
    for (size_t i = 0; i < PTC_LENGTH(ptc_untimed_collectives); i++) {
        sg_cfg_set_string(ptc_untimed_collectives[i].setting,
                          on ? "" : ptc_untimed_collectives[i].algorithm);
    }
    smpi_reread_collectives();
}
