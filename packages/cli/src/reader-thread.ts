import { setFlagsFromString } from "node:v8";
import { serveReadings } from "@escouade/engine/runtime";
import { adapters } from "./shell/adapters.ts";

// V8 optimises for programs that run for minutes: in a long first read, its compiler would take a third of all the
// processor time, mostly by inlining. The flag holds for the whole process. It is set here because only a long read
// starts a thread, and because Node's own modules load more slowly once any flag has changed.
setFlagsFromString("--no-turbo-inlining");
// Node 20 has no middle tier of compiler, so the slowest passes of its top one are left out too.
if (process.versions.node.startsWith("20.")) {
  setFlagsFromString(
    "--no-turbo-escape --no-turbo-loop-peeling --no-turbo-load-elimination --no-turbo-store-elimination",
  );
}

void serveReadings(adapters);
