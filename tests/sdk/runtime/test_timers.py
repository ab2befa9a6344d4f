import asyncio

from pagehand._runtime.timers import Timers


def test_timers_fire_once_in_order_of_time_unless_stopped():
    async def main():
        timers, fired, last = Timers(), [], asyncio.Event()
        timers.after(3600, lambda: fired.append("far"))
        timers.after(0.03, last.set)
        timers.after(0.001, lambda: fired.append("stopped"))()
        timers.after(0.01, lambda: fired.append("near"))
        await asyncio.wait_for(last.wait(), 30)
        return fired

    assert asyncio.run(main()) == ["near"]
