"""Loaded into the stack's runs: the real painter, logged, and held or broken on demand."""

import json
import os
import time
from pathlib import Path

if "PREFECT__FLOW_RUN_ID" in os.environ:
    from inkreel.providers.matte import MattePainter

    folder, paint = Path(os.environ["PAINTER_SPY"]), MattePainter.paint

    def watched(self, brief):
        started, log = time.time(), folder / "painted"
        is_first = not log.exists()
        while (folder / "hold").exists() and not is_first:
            (folder / "held").touch()
            time.sleep(0.1)
        if (folder / "break").exists() and not is_first:
            from inkreel.errors import ProviderError

            raise ProviderError("The paint ran out.")
        image = paint(self, brief)
        entry = {"seed": brief.seed, "home": os.environ["INKREEL_HOME"], "pid": os.getpid()}
        with log.open("a", encoding="utf-8") as file:
            print(json.dumps(entry | {"start": started, "end": time.time()}), file=file)
        return image

    MattePainter.paint = watched
