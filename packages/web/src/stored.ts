/** Uses the browser's storage. If the browser denies it, a value lasts only as long as the page. */
export function stored(action: (storage: Storage) => string | null | void): string | null {
  try {
    return action(localStorage) ?? null;
  } catch {
    return null;
  }
}
