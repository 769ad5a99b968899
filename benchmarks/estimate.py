"""The error of the built-in token estimate, and of characters / 4, against tiktoken encodings.

    python benchmarks/estimate.py DATA [ENCODING...]

The weights were fitted on samples of these same kinds of text, so this shows the fit and is no held-out score.
"""

import argparse
import json
import re
from pathlib import Path

import tiktoken
from transcripts import rows

from hermes_lean.core.tokens import estimate


def samples(data: Path) -> dict[str, str]:
    def results(name: str) -> str:
        messages = (message for row in rows(data / f"sessions/{name}.jsonl") for message in row["messages"])
        return "\n".join(message["content"] for message in messages if message["role"] == "tool")

    chinese = re.findall(
        r"[\u3000-\u9fff\uff00-\uffef]{12,}", results("livemcp") + (data / "catalogs/livemcp.jsonl").read_text("utf-8")
    )
    return {
        "English": " ".join(row["query"] for row in rows(data / "retrieval/toole_single.jsonl")),
        "Code": results("pi_coding"),
        "JSON results": results("tau_airline"),
        "Tool schemas": json.dumps(rows(data / "catalogs/azure.jsonl")),
        "Chinese": "".join(dict.fromkeys(chinese)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("encodings", nargs="*", default=["o200k_base"])
    args = parser.parse_args()
    print("| Text | Encoding | Estimate | Characters / 4 |\n|---|---|--:|--:|")
    for kind, text in samples(args.data).items():
        for name in args.encodings:
            real = len(tiktoken.get_encoding(name).encode_ordinary(text))
            print(f"| {kind} | {name} | {estimate(text) / real - 1:+.0%} | {len(text) / 4 / real - 1:+.0%} |")


if __name__ == "__main__":
    main()
