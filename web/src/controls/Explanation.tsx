/** A message from the Gateway, which marks commands with backticks. */
export function Explanation({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
    index % 2 ? <code key={index}>{part}</code> : part,
  );
}
