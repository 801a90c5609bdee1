export { BRAKES, type Brake, type Brakes, CAPS } from "./brakes.ts";
export { decide, prepareDecisions } from "./decide.ts";
export { type BrakeStatus, brakeStatus, liftBrakes, setBrakes, turnOffBrakes } from "./panel.ts";
export { type Trip } from "./trips.ts";
