const UNKNOWN = "?";
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const BAR_WIDTH = 7;

const two = (value: number): string => String(value).padStart(2, "0");

/** For a table: `42s`, `4m10`, `2h05`. */
export function duration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m${two(seconds % 60)}`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)}h${two(minutes % 60)}`;
}

export function tokens(count: number): string {
  const [size, unit] = (
    [
      [1e9, "B"],
      [1e6, "M"],
      [1e3, "k"],
    ] as const
  ).find(([least]) => count >= least * 0.9995) ?? [1, ""];
  const value = count / size;
  return `${size > 1 && value < 9.95 ? value.toFixed(1) : Math.round(value)}${unit}`;
}

export function bar(value: number | null, largest: number): string {
  return value ? "█".repeat(Math.max(1, Math.round((BAR_WIDTH * value) / largest))) : "";
}

export function day(time: number): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? "" : ` ${date.getFullYear()}`;
  return `${date.getDate()} ${MONTHS[date.getMonth()]}${year}`;
}

export function moment(time: number | null): string {
  if (time === null) return "";
  const date = new Date(time);
  return `${day(time)} ${two(date.getHours())}:${two(date.getMinutes())}`;
}

export function clock(time: number): string {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(":");
}
