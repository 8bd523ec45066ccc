// What the kernel says of a process.
import Gio from "gi://Gio";
import GLib from "gi://GLib";

const TICKS_A_SECOND = 100;

export function readText(path) {
  return new TextDecoder().decode(GLib.file_get_contents(path)[1]);
}

/** In seconds, on the clock by which processes are dated. */
export function now() {
  return Number.parseFloat(readText("/proc/uptime"));
}

/** A process and its ancestors, the nearest first. */
export function lineage(pid) {
  const found = [];
  try {
    while (pid > 1) {
      const fields = readText(`/proc/${pid}/stat`).split(") ").at(-1).split(" ");
      found.push({ pid, started: fields[19] / TICKS_A_SECOND });
      pid = Number(fields[1]);
    }
  } catch {
    // It has just ended.
  }
  return found;
}

/** Whether a process runs this very program, with these first arguments, outside any sandbox. */
export function runs(pid, [program, ...words]) {
  try {
    const given = readText(`/proc/${pid}/cmdline`).split("\0").slice(1);
    return (
      words.every((word, index) => word === given[index]) &&
      fileId(`/proc/${pid}/exe`) === fileId(program) &&
      GLib.file_read_link(`/proc/${pid}/ns/mnt`) === GLib.file_read_link("/proc/self/ns/mnt")
    );
  } catch {
    return false;
  }
}

function fileId(path) {
  const info = Gio.File.new_for_path(path).query_info("id::file", 0, null);
  return info.get_attribute_string("id::file");
}
