// Times as the squad's lead saw them at stand-up, wherever the registry is rebuilt.
import type { Books } from "../../domain/squad/state.ts";

const localOf = ({ opening }: Books, at: number): string => new Date(at + opening.utcOffset * 60_000).toISOString();

export const dateOf = (books: Books, at: number): string => localOf(books, at).slice(0, 10);

export const timeOf = (books: Books, at: number): string => localOf(books, at).slice(11, 16);
