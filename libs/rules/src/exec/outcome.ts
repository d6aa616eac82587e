const MAX_COMMAND_CHARS = 20_000;
export const MAX_OUTPUT_CHARS = 20_000;

/** Why no shell could be given this command, if none could. */
export function whyNotRunnable(command: string): string | undefined {
  if (command.length > MAX_COMMAND_CHARS) return `A command may have at most ${MAX_COMMAND_CHARS} characters.`;
  return command.includes('\0') ? 'A command may not hold a NUL character.' : undefined;
}

/** `ending` is a sentence, or null while the job runs. */
export function describeJob({ id, output, ending }: { id: string; output: string; ending: string | null }): string {
  return withOutput(`Job ${id}: ${ending ?? 'Still running.'}`, output);
}

export function withOutput(status: string, output: string): string {
  return output.trim() === '' ? `${status} No output.` : `${status}\n${output.trimEnd()}`;
}
