"""Running the pages without a browser."""

from html import unescape

import psutil

from deployments.stack.presence import LiveStack, record_stack


def drawn(app):
    app.run()
    assert not app.exception
    return app


def click(app, label):
    next(button for button in app.button if button.label == label).click()
    return drawn(app)


def field(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def words(app):
    return unescape(" ".join(html.value for html in app.html))


def as_if_up(workspace):
    """With nothing to launch them, runs stay in the queue, where they can be looked at."""
    us = psutil.Process()
    addresses = "http://127.0.0.1:1", "http://127.0.0.1:2"
    record_stack(workspace.home, LiveStack(us.pid, us.create_time(), "token", *addresses))
