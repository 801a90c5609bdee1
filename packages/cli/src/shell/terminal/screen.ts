const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], yellow: [33, 39], cyan: [36, 39] } as const;

export type Style = keyof typeof CODES;

export interface Screen {
  readonly width: number;
  paint(style: Style | undefined, text: string): string;
}

/** Colour only for a terminal that has not declined it; 80 columns for anything else. */
export function screenOf(stream: Pick<NodeJS.WriteStream, "isTTY" | "columns">, env: NodeJS.ProcessEnv): Screen {
  const isForced = !!env.FORCE_COLOR && env.FORCE_COLOR !== "0";
  const hasColour = !env.NO_COLOR && (isForced || (stream.isTTY && env.TERM !== "dumb"));
  return {
    width: stream.isTTY && stream.columns > 0 ? Math.min(Math.max(stream.columns, 60), 120) : 80,
    paint: (style, text) =>
      hasColour && style && text !== "" ? `\u001b[${CODES[style][0]}m${text}\u001b[${CODES[style][1]}m` : text,
  };
}

/** A file or a pipe gets each entry of a log whole, on one line. */
export const logScreenOf: typeof screenOf = (stream, env) => ({
  ...screenOf(stream, env),
  ...(stream.isTTY ? {} : { width: Number.POSITIVE_INFINITY }),
});
