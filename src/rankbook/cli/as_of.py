"""The --as-of option."""

from datetime import UTC, date, datetime, time

import click


class Moment(click.ParamType[datetime]):
    """An ISO date, which includes its whole day, or a date and time. One with a zone becomes UTC."""

    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        written = value.strip().replace("/", "-")
        try:
            if len(written) <= len("2025-12-31"):
                return datetime.combine(date.fromisoformat(written), time.max)
            moment = datetime.fromisoformat(written)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            self.fail(f'"{value}" is not a date. Write it like 2025-12-31 or "2025-12-31 18:00".', param, ctx)
