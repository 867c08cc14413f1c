/* The end of link/transport.h for simulated ranks. */
#ifndef PTC_PLATFORM_TRANSPORT_H
#define PTC_PLATFORM_TRANSPORT_H

/* A transfer that completes when another actor calls ptc_transport_signal with the same address.
 * The signal takes no time. */
ptc_transfer ptc_transport_await_signal(void *address);
void ptc_transport_signal(void *address);

#endif
