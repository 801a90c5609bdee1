import { serveReadings } from "@escouade/engine/runtime";
import { adapters } from "./adapters.ts";

serveReadings(adapters);
