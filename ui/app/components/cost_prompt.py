"""Asking before work is paid for again."""

from collections.abc import Callable
from functools import partial

from inkreel.errors import CostNotAccepted
from ui.app.components import actions


def asking_to_pay(start: Callable[..., object]) -> None:
    """Call `start`. If it refuses a cost, ask, and call it with `pay_again`."""
    try:
        start(pay_again=False)
    except CostNotAccepted as refusal:
        agree = partial(start, pay_again=True)
        actions.confirm("Pay for it again?", [refusal.consequences], "Go ahead", agree)
