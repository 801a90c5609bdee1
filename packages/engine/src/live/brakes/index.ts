export { BRAKES, type Brake, type Brakes, CAPS } from "../../domain/brake/brakes.ts";
export { type Trip } from "../brake-state/trips.ts";
export { decide, prepareDecisions } from "./decide.ts";
export { type BrakeStatus, brakeStatus, liftBrakes, setBrakes, turnOffBrakes } from "./panel.ts";
