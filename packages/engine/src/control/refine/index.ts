export { answerIn, MAX_ANSWER_BYTES } from "./answer.ts";
export { type AgentAnswer, askAgent } from "./ask.ts";
export { type Offer, offerFor } from "./offer.ts";
export type { CheckedAnswer, Refiner, RefineTask } from "./task.ts";
export { workRefiner } from "./work/refiner.ts";
