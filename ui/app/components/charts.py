"""The dashboard's charts.

Times go out as the owner's wall clock, marked as UTC, so that no browser shifts them.
"""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

import altair as alt
import streamlit as st

_COLOURS = ["#3a8583", "#c98a3c"]
# Vega's own labels use a twelve-hour clock, and between whole hours leave out AM and PM.
_DATE_OR_HOUR = (
    "utcFormat(datum.value, utcFormat(datum.value, '%H%M') == '0000' ? '%b %d' : '%H:%M')"
)


def price_chart(
    prices: Mapping[Any, float], levels: Sequence[float], unit: str, *, by_day: bool
) -> None:
    data = alt.Data(
        values=[{"when": _utc_text(at), "price": price} for at, price in prices.items()]
    )
    scale = alt.Scale(zero=False)
    time_unit = "utcyearmonthdate" if by_day else "utcyearmonthdatehoursminutes"
    time_format = "%Y-%m-%d" if by_day else "%Y-%m-%d %H:%M"
    axis = alt.Axis() if by_day else alt.Axis(labelExpr=_DATE_OR_HOUR)
    line = alt.Chart(data).encode(
        x=alt.X("when:T", title=None, scale=alt.Scale(type="utc"), axis=axis),
        y=alt.Y("price:Q", title=unit or None, scale=scale),
        tooltip=[
            alt.Tooltip(f"{time_unit}(when):T", title="When", format=time_format),
            alt.Tooltip("price:Q", title="Price", format=",.7~r"),
        ],
    )
    marks = alt.Chart(alt.Data(values=[{"price": level} for level in levels]))
    layers = [
        line.mark_line(color=_COLOURS[0]),
        line.mark_circle(color=_COLOURS[0], size=50, opacity=1 if len(prices) < 40 else 0),
        marks.mark_rule(color=_COLOURS[1], strokeDash=[5, 4]).encode(y="price:Q"),
    ]
    _draw(alt.layer(*layers), 280)


def daily_bars(series: Mapping[str, Mapping[date, float]], number_format: str) -> None:
    rows = [
        {"day": _utc_text(day), "series": name, "value": value}
        for name, values in series.items()
        for day, value in values.items()
    ]
    day, names = "utcyearmonthdate(day):T", list(series)
    highest = max(max(values.values()) for values in series.values())
    ticks = min(int(highest), 4) if number_format.endswith("d") else 4
    bars = alt.Chart(alt.Data(values=rows)).mark_bar()
    chart = bars.encode(
        x=alt.X(day, title=None, axis=alt.Axis(format="%b %d", tickCount=8)),
        y=alt.Y("value:Q", title=None, axis=alt.Axis(format=number_format, tickCount=ticks)),
        color=alt.Color(
            "series:N",
            scale=alt.Scale(domain=names, range=_COLOURS),
            legend=alt.Legend(title=None, orient="top") if len(names) > 1 else None,
        ),
        tooltip=[
            alt.Tooltip(day, title="Day"),
            alt.Tooltip("series:N", title="Of"),
            alt.Tooltip("value:Q", title="Amount", format=number_format),
        ],
    )
    _draw(chart, 250 if len(names) > 1 else 190)


def _draw(chart: Any, height: int) -> None:
    st.altair_chart(chart.properties(height=height, background="transparent"), width="stretch")


def _utc_text(when: date | datetime) -> str:
    return f"{when:%Y-%m-%dT%H:%M:%S}Z"
