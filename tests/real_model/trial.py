"""Asks a real model, under llama.cpp, for each kind of suggestion, and prints what came of it.

Usage: trial.py MODEL CACHE. MODEL is a GGUF file, or the name of a SmolLM2 model on Hugging Face.
It fails if a kind of suggestion never came, or if no question got SQL with the right answer.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from convert import convert
from huggingface_hub import snapshot_download

from harness.program import PATIENCE_SECONDS, ROOT, Answer, Varve

HEADERS = ["Order Date (UTC)", "Cust. No.", "Qty shipped", "Preis in €"]
QUESTIONS = {
    "How many orders are there?": "SELECT count(*) FROM orders",
    "What is the total amount of all orders?": "SELECT sum(amount) FROM orders",
    "How many orders have each status?": "SELECT status, count(*) FROM orders GROUP BY ALL",
    "What are the names of the customers in DE?": "SELECT name FROM customers WHERE country = 'DE'",
    "What is the largest amount of a shipped order?": (
        "SELECT max(amount) FROM orders WHERE status = 'shipped'"
    ),
    "What is the total amount of orders for each country?": (
        "SELECT country, sum(amount) FROM orders JOIN customers USING (customer_id) GROUP BY ALL"
    ),
}


def weights_of(model: str, cache: Path) -> Path:
    if model.endswith(".gguf"):
        return Path(model)
    file = cache / f"{model.replace('/', '--')}.gguf"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
            snapshot_download(model, allow_patterns=wanted, local_dir=folder)
            convert(Path(folder), file)
    return file


@contextmanager
def served(weights: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("llama-server")
    flags = ["--model", weights, "--port", port, "--ctx-size", 4096, "--log-disable"]
    with subprocess.Popen([program, *map(str, flags)]) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit("llama-server did not start.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_ready(port: int) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health"):
        return True
    return False


def suggest(varve: Varve, *words: str) -> Answer:
    answer = json.loads(varve.run("--json", "suggest", *words).stdout)
    print(" ".join(words), json.dumps(answer, ensure_ascii=False), sep="\n  ", flush=True)
    return answer


def is_right(varve: Varve, question: str, known: str) -> bool:
    sql = suggest(varve, "sql", question).get("sql")
    rows = json.loads(varve.run("--json", "query", sql).stdout).get("rows", []) if sql else []
    right = sorted(map(str, rows)) == sorted(map(str, varve.rows(known)))
    print("  right" if right else "  wrong" if sql else "  refused", flush=True)
    return right


def main(model: str, cache: str) -> bool:
    with tempfile.TemporaryDirectory() as root, served(weights_of(model, Path(cache))) as url:
        varve = Varve(Path(root))
        varve.environment |= {
            "VARVE_MODEL_URL": url,
            "VARVE_MODEL_SEES_VALUES": "true",
            "VARVE_MODEL_SECONDS": str(PATIENCE_SECONDS // 2 - 10),
        }
        varve("load", "customers", ROOT / "examples/customers.csv", "--key", "customer_id")
        varve("load", "orders", ROOT / "examples/orders.csv", "--key", "order_id")
        varve("alter", "orders", "--relationship", "customer_id=customers")
        words = [suggest(varve, "labels", "orders"), suggest(varve, "names", *HEADERS)]
        right = sum(is_right(varve, *each) for each in QUESTIONS.items())
    print(f"{model}: {right} of {len(QUESTIONS)} questions got SQL with the right answer.")
    return right > 0 and all(answer.get("source") == "model" for answer in words)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
