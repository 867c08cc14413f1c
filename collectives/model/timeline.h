/* The longest chain of messages through the schedules of a whole guest. */
#ifndef PTC_TIMELINE_H
#define PTC_TIMELINE_H

#include "predict.h"

/* Sets prediction->rough, and no time, where the schedules are beyond its means. */
ptc_status ptc_timeline_predict(const ptc_model *model, const ptc_algorithm *algorithm,
                                const ptc_problem *problem, ptc_prediction *prediction,
                                ptc_error *error);

#endif
