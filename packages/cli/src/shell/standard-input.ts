import { decodeText, MAX_TASK_BYTES } from "@escouade/engine/runtime";

export async function readInput(): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write("Type it, and end with Ctrl+D.\n");
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > MAX_TASK_BYTES)
      throw new Error(
        `Standard input is larger than the limit of ${MAX_TASK_BYTES / 2 ** 20} MiB. Put the material in a file, and name it in the task.`,
      );
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
