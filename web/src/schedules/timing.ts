// A schedule's times as a person chooses and reads them, and as the Gateway takes them.
import type { TimingParams } from "../gateway/protocol";

export const REPEATS = {
  once: "Once",
  hourly: "Every hour",
  daily: "Every day",
  weekly: "On days of the week",
  monthly: "Every month",
  cron: "Other (cron)",
};
/** By their numbers in cron, less one. */
export const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/** Only those that every month has. */
export const MONTH_DAYS = [...Array.from({ length: 28 }, (_, at) => String(at + 1)), "L"];
const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export type Choice = {
  repeat: keyof typeof REPEATS;
  timeZone: string;
  date: string;
  time: string;
  minute: string;
  days: number[];
  monthDay: string;
  cron: string;
};

const padded = (number: string | number) => String(number).padStart(2, "0");

export function choiceOf(timing?: TimingParams): Choice {
  const tomorrow = new Date();
  tomorrow.setDate(tomorrow.getDate() + 1);
  const usual: Choice = {
    repeat: "daily",
    timeZone: timing?.timeZone ?? ownZone(),
    date: [tomorrow.getFullYear(), tomorrow.getMonth() + 1, tomorrow.getDate()]
      .map(padded)
      .join("-"),
    time: "09:00",
    minute: "0",
    days: [1, 2, 3, 4, 5],
    monthDay: "1",
    cron: timing?.cron ?? "0 9 * * *",
  };
  if (timing?.once)
    return {
      ...usual,
      repeat: "once",
      date: timing.once.slice(0, 10),
      time: timing.once.slice(11),
    };
  const [minute = "", hour = "", monthDay = "", , days = ""] = usual.cron.split(" ");
  const time = `${padded(hour)}:${padded(minute)}`;
  const readings: Partial<Choice>[] = [
    { repeat: "hourly", minute: String(Number(minute)) },
    { repeat: "daily", time },
    { repeat: "weekly", time, days: days.split(",").map(Number).filter(isDay) },
    ...(MONTH_DAYS.includes(monthDay) ? [{ repeat: "monthly" as const, time, monthDay }] : []),
  ];
  // The form shows a line in its own terms only if they give the same line back.
  const same = readings.find((each) => timingOf({ ...usual, ...each }).cron === usual.cron);
  return { ...usual, ...(same ?? { repeat: "cron" }) };
}

const isDay = (day: number) => day - 1 in DAYS;

export function timingOf(choice: Choice): TimingParams {
  const { repeat, timeZone, time } = choice;
  if (repeat === "once") return { timeZone, once: `${choice.date}T${time}` };
  const [hour, minute] = time.split(":").map(Number);
  const lines = {
    hourly: `${Number(choice.minute)} * * * *`,
    daily: `${minute} ${hour} * * *`,
    weekly: `${minute} ${hour} * * ${choice.days}`,
    monthly: `${minute} ${hour} ${choice.monthDay} * *`,
    cron: choice.cron,
  };
  return { timeZone, cron: lines[repeat] };
}

/** What the person has yet to choose, if anything. */
export function lacking({ repeat, date, time, minute, days, cron }: Choice) {
  if (repeat === "cron") return cron.trim() ? "" : "Write a cron line.";
  if (repeat === "hourly") return /^[0-5]?\d$/.test(minute) ? "" : "Choose a minute from 0 to 59.";
  if (repeat === "once" && !date) return "Choose a date.";
  if (repeat === "weekly" && !days.length) return "Choose at least one day.";
  return time ? "" : "Choose a time.";
}

export function inWords(timing: TimingParams) {
  const { repeat, timeZone, date, time, minute, days, monthDay, cron } = choiceOf(timing);
  const named = `${days}` === "1,2,3,4,5" ? "weekday" : days.map((day) => DAYS[day - 1]).join(", ");
  const words = {
    once: `Once, on ${date} at ${time}`,
    hourly: `Every hour at :${padded(minute)}`,
    daily: `Every day at ${time}`,
    weekly: `Every ${named} at ${time}`,
    monthly: `On ${monthDay === "L" ? "the last day" : `day ${monthDay}`} of each month at ${time}`,
    cron: `By the cron line ${cron}`,
  };
  return `${words[repeat]} (${timeZone})`;
}

/** On the schedule's clock. It names the zone, since a browser may not know the one asked for. */
export function moment(milliseconds: number, timeZone: string) {
  const date = new Date(milliseconds);
  const parts: Intl.DateTimeFormatOptions = {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZoneName: "short",
  };
  try {
    return date.toLocaleString(undefined, { ...parts, timeZone });
  } catch {
    return date.toLocaleString(undefined, parts);
  }
}
