"""The --as-of option."""

from datetime import datetime, time

import click


class Moment(click.ParamType[datetime]):
    """A date, which includes its whole day, or a date and time. One with a zone becomes UTC."""

    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        from rankbook.formats.dates import parse_moment

        try:
            day, clock = parse_moment(value)
            return datetime.combine(day, time.max if clock is None else clock)
        except (ValueError, OverflowError):
            self.fail(
                f'"{value}" is not a date, or not clearly one. Write it like 2025-12-31 or "2025-12-31 18:00".',
                param,
                ctx,
            )
