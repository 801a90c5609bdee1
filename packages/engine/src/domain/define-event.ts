import { Schema } from "effect";

/** An event that has a time of its own. */
export function event<const Type extends string, const Fields extends Schema.Struct.Fields>(
  type: Type,
  fields: Fields,
) {
  return Schema.Struct({ type: Schema.Literal(type), at: Schema.Finite, ...fields });
}

export type Untimed<Event> = Event extends unknown ? Omit<Event, "at"> : never;
