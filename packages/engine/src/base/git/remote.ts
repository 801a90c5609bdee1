import { digest } from "../text/hash.ts";

/** A hash of a remote's URL that is the same over SSH and HTTPS, and that no login in the URL is part of. */
export const remoteKey = (url: string): string =>
  digest(
    url
      .replace(/^(?:[a-z+]+:\/\/)?(?:[^/]*@)?/, "")
      .replace(/(?:\.git)?\/*$/, "")
      .replace(":", "/")
      .toLowerCase(),
  );
