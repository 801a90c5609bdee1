import { setFlagsFromString } from "node:v8";
import { serveReadings } from "@escouade/engine/runtime";
import { adapters } from "./adapters.ts";

// V8 optimises for programs that run for minutes: in a long first read, its compiler would take a third of all the
// processor time, mostly by inlining. The flag holds for the whole process. It is set here because only a long read
// starts a thread, and because Node's own modules load more slowly once any flag has changed.
setFlagsFromString("--no-turbo-inlining");

serveReadings(adapters);
