// Started by the hook at the end of a turn. Nobody sees it fail: the next command meets the same error, and reports it.

import { dataFolderOf, PendingCatchUp } from "@escouade/engine/hook";
import { catchUp, listHistory, pruneSpool } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { thisHost } from "../shell/host.ts";
import { runOnDisk } from "../shell/on-disk.ts";

const saveHistory = Effect.gen(function* () {
  const listings = yield* listHistory;
  yield* catchUp(listings);
  yield* pruneSpool(listings);
});

void new PendingCatchUp(dataFolderOf(thisHost())).serve(() => runOnDisk(saveHistory));
