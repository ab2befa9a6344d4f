"""A browser's storage, as a static site's worker uses it."""

import json


class Storage(dict):
    async def add(self, token, record):
        self[token] = json.loads(record)

    async def change(self, token, change):
        if token in self and (record := change(self[token]["conversation"])):
            self[token] = json.loads(record)
