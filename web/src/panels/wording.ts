export const dateAndTime = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
}).format;

export function sizeOf(bytes: number) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power]}`;
}

/**
 * A name's bytes that are not UTF-8 come as lone surrogates, and are likeliest to be Latin-1.
 * A mark that turns the text around could make one kind of file pass for another.
 */
export const legible = (name: string) =>
  name
    .replace(/[\udc80-\udcff]/gu, (byte) => String.fromCharCode(byte.charCodeAt(0) - 0xdc00))
    .replace(/\p{Bidi_Control}/gu, "\ufffd");
