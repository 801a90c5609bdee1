// What the brakes are, and which figures pass them.
export const CAPS = ["run", "session", "day"] as const;
export const BRAKES = ["returns", ...CAPS] as const;

export type Cap = (typeof CAPS)[number];
export type Brake = (typeof BRAKES)[number];

/** A project's settings. Caps are in dollars, and what is absent is off. */
export type Brakes = { readonly returns?: true } & { readonly [Name in Cap]?: number };

/** Dollars spent, or null where that is not known. */
export type BrakeFigures = { readonly overMax?: boolean } & { readonly [Name in Cap]?: number | null };

export const hasCap = (brakes: Brakes): boolean => CAPS.some((cap) => brakes[cap] !== undefined);

/** A cap is passed as soon as it is reached, since no request is free. */
export function passedBrakes(brakes: Brakes, figures: BrakeFigures): Brake[] {
  const caps = CAPS.filter((cap) => (figures[cap] ?? 0) >= (brakes[cap] ?? Number.POSITIVE_INFINITY));
  return brakes.returns && figures.overMax ? ["returns", ...caps] : caps;
}
