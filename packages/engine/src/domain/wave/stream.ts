/** Apart from the events, so that finding a run loads no schema. */
export const PLAN_STREAMS = "plan ";
