/* The whole public API. */
#ifndef PTCUBE_PTCUBE_H
#define PTCUBE_PTCUBE_H

#include <ptcube/base.h>
#include <ptcube/collectives.h>
#include <ptcube/runtime.h>

#endif
