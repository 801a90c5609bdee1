// Makes a line of text safe to put in a pull request: it stays text, and calls nobody.

/** A character with no width, which keeps GitHub from seeing a mention or a reference. */
const JOINER = "&#8288;";

export const escaped = (text: string): string =>
  text
    .replace(/[\\`*_[\]<>|~&]|\$(?!\d)|:(?=\/\/)|(?<=www)\.|^(?:[-+=#])|(?<=^\d+)[.)](?= |$)/gi, "\\$&")
    .replace(/@|#|\bgh-(?=\d)/gi, `$&${JOINER}`);

/** Outside a table, a span of code is kept, since nothing in one is read as markup. */
export const escapedProse = (text: string): string =>
  text
    .trim()
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : escaped(part)))
    .join("");
