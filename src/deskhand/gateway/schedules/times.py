"""When a schedule is due. Moments are milliseconds since 1970, as in the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from deskhand.errors import Code, ToolError
from deskhand.text import brief

_CRON_FIELDS = 5
_CRON_ADVICE = "It has five fields: minute, hour, day of the month, month and day of the week."


@dataclass(frozen=True)
class Timing:
    """By the clocks of its time zone. Its methods raise ToolError if it cannot be read."""

    time_zone: str
    cron: str | None = None
    once: str | None = None

    def after(self, moment: int) -> Iterator[int]:
        """Each later than the one before."""
        for due in self._times(self.local(moment)):
            # Around a change of the clocks, cronsim can repeat a time or give an earlier one.
            if (found := int(due.timestamp()) * 1000) > moment:
                yield (moment := found)

    def local(self, moment: int) -> datetime:
        try:
            zone = ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            problem = f"There is no time zone {brief(self.time_zone)}."
            raise _invalid(problem, "Name one such as Europe/Berlin.") from None
        return datetime.fromtimestamp(moment // 1000, zone)

    def _times(self, start: datetime) -> Iterator[datetime]:
        if self.once is not None and self.cron is None:
            return iter([_wall_time(self.once).replace(tzinfo=start.tzinfo)])
        if self.cron is None or self.once is not None:
            raise _invalid("A schedule takes either cron or once.")
        try:
            if len(self.cron.split()) != _CRON_FIELDS:
                raise CronSimError("Wrong number of fields")
            return CronSim(self.cron, start)
        except CronSimError as error:
            problem = f"The cron line {brief(self.cron)} cannot be read: {str(error).lower()}."
            raise _invalid(problem, _CRON_ADVICE) from None


def _wall_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = None
    if not time or time.tzinfo or time.year > 9000:
        raise _invalid(f"{brief(text)} is not a date and time such as 2030-01-31T09:00.")
    return time


def _invalid(*sentences: str) -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, " ".join(sentences))
