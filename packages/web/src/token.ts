// The token of the page's address. It is also kept in the browser's storage, which unlike a cookie belongs to one port.
import { isOffline } from "./boot.ts";
import { stored } from "./stored.ts";

const KEY = "escouade-token";
const given = new URLSearchParams(location.search).get("token") ?? "";

if (given !== "" && !isOffline) stored((storage) => storage.setItem(KEY, given));

/** The latest token that any tab was opened with, so that opening a new address also mends the open pages. */
export const currentToken = (): string => stored((storage) => storage.getItem(KEY)) ?? given;
