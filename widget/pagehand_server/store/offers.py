"""Records which tools each site's pages have offered, so that unused ones can be listed."""

import threading
import time
from collections.abc import Iterable

import sqlalchemy as sa

from ..core.text import storable
from .database import Database
from .tables import offers

#: The most names kept for a site, since any client can invent names. Those offered longest ago are
#: dropped.
PER_SITE = 500
#: For this many seconds after a name is written, it is not written again.
REMEMBER = 3600


class Offers:
    def __init__(self, database: Database) -> None:
        self._database = database
        #: When each name was last written, by site, oldest first.
        self._written: dict[str, dict[str, float]] = {}
        self._lock = threading.Lock()

    def record(self, site: str, names: Iterable[str]) -> None:
        """Records that a site offered these tools.

        It writes only names that are new or due again.
        """
        now, written = time.time(), self._written.get(site, {})
        due = {name for name in map(storable, names) if written.get(name, 0) < now - REMEMBER}
        if not due:
            return
        # Every replica writes the names in the same order, so that they cannot deadlock.
        ordered = sorted(due)[:PER_SITE]
        self._write(site, ordered, now)
        with self._lock:
            kept = [item for item in self._written.get(site, {}).items() if item[0] not in due]
            self._written[site] = dict([*kept, *((name, now) for name in ordered)][-PER_SITE:])

    def _write(self, site: str, names: list[str], now: float) -> None:
        upsert = self._database.insert(offers).on_conflict_do_update(
            index_elements=[offers.c.site, offers.c.name], set_={"offered_at": now}
        )
        ours = sa.select(offers.c.name).where(offers.c.site == site)
        newest = ours.order_by(offers.c.offered_at.desc(), offers.c.name).limit(PER_SITE)
        surplus = ours.where(offers.c.name.not_in(newest)).with_for_update(skip_locked=True)
        with self._database.writing() as connection:
            connection.execute(
                upsert, [{"site": site, "name": n, "offered_at": now} for n in names]
            )
            connection.execute(
                offers.delete().where(offers.c.site == site, offers.c.name.in_(surplus))
            )
