// How a kind of orchestrated work lies in the journal. It holds no rules, so finding work loads none of their code.

export interface Opening {
  readonly type: string;
  readonly at: number;
  readonly id: string;
  readonly project: string;
}

export interface Kind<First extends Opening = Opening> {
  /** A stream's name begins with this. */
  readonly prefix: string;
  /** The type of a stream's first event. */
  readonly opening: First["type"];
  /** The folders that it works in. If one of them is private or forgotten, so is the work. */
  checkoutsOf(opening: First): readonly string[];
}

/** Work whose agents take turns under a driver. Its stream is named by its prefix and its id. */
export interface DrivenKind<First extends Opening = Opening, Name extends string = string> extends Kind<First> {
  readonly name: Name;
  /** The type of the event that ends a stream. */
  readonly closing: string;
  /** The type of the event after which the work is open, but needs no driver until a person speaks. */
  readonly pausing?: string;
  /** The type of the event that ties a member to its harness's session. */
  readonly joining: string;
  titleOf(opening: First): string;
  /** Tells a person that the work is still open, and how to end it. */
  describeOpen(opening: First): string;
}

export const opens = <First extends Opening>(kind: Kind<First>, event?: { readonly type: string }): event is First =>
  event?.type === kind.opening;
