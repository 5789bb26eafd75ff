"""Loaded into the stack's runs: the real painter, logged, held or broken; and a bad save."""

import json
import os
import time
from pathlib import Path

if "PREFECT__FLOW_RUN_ID" in os.environ:
    from inkreel.providers.images.matte import MattePainter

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

    if (folder / "meddle").exists():
        from models.tables import Entity
        from operations.runs.context import RunContext

        def meddling(ctx, step):
            with ctx.workspace.db.write() as session:
                entity = session.get(Entity, 1)
                entity.aliases = [entity.name]

        RunContext.step = meddling
