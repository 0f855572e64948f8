"""The real Delta Sharing client. It runs in an environment of its own, which has only it.

Reads a list of calls from standard input, each [function, address, options], and prints a list of
their answers.
"""

import json
import sys

import delta_sharing


def answer(function: str, address: str, options: dict[str, object]) -> object:
    if function == "list":
        client = delta_sharing.SharingClient(address)
        schemas = [
            schema for share in client.list_shares() for schema in client.list_schemas(share)
        ]
        tables = [table for schema in schemas for table in client.list_tables(schema)]
        assert tables == client.list_all_tables()
        return [f"{table.share}.{table.schema}.{table.name}" for table in tables]
    try:
        result = getattr(delta_sharing, function)(address, **options)
    except OSError as error:
        return {"error": str(error)}
    if function != "load_as_pandas":
        return result
    return {name: [str(value) for value in column] for name, column in result.items()}


if __name__ == "__main__":
    print(json.dumps([answer(*call) for call in json.load(sys.stdin)]))
