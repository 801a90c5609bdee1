/** A browser may deny storage, and what it would keep then lasts as long as the page. */
export function stored(action: (storage: Storage) => string | null | void): string | null {
  try {
    return action(localStorage) ?? null;
  } catch {
    return null;
  }
}
