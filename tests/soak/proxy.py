"""The store's proxy, with faults that wait for a request to strike."""

import re
import threading
from dataclasses import dataclass, field
from typing import Any

from harness.sources.minio import Minio
from harness.store_proxy import Fault, StoreProxy


@dataclass
class Plan:
    """Strikes the next request that matches, and then its repeats, `times` in all."""

    fault: Fault
    pattern: str
    times: int
    has_struck: threading.Event = field(default_factory=threading.Event)


class Ambush(StoreProxy):
    request_queue_size = 128

    def __init__(self, minio: Minio) -> None:
        super().__init__(minio)
        self.plans: list[Plan] = []
        self.lock = threading.Lock()

    def fault_for(self, request: str) -> Fault:
        with self.lock:
            for plan in self.plans:
                if re.search(plan.pattern, request):
                    plan.pattern, plan.times = f"^{re.escape(request)}$", plan.times - 1
                    plan.has_struck.set()
                    if plan.times == 0:
                        self.plans.remove(plan)
                    return plan.fault
        return "none"

    def carry_out(self, plan: Plan, seconds: float) -> bool:
        """Whether it struck within that time. If not, it never will."""
        with self.lock:
            self.plans.append(plan)
        plan.has_struck.wait(seconds)
        with self.lock:
            if not plan.has_struck.is_set():
                self.plans.remove(plan)
        return plan.has_struck.is_set()

    def calm(self) -> None:
        with self.lock:
            self.plans.clear()

    def handle_error(self, *_: Any) -> None:
        """A node that is killed leaves in the middle of its requests."""
