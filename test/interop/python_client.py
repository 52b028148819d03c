"""Signs in at the URL given, saves a page and searches for it. Prints one JSON value a line."""

import json
import sys

import anyio
from mcp import Client
from mcp.client.oauth import BrowserAuth


async def hand_to_test(url: str) -> None:
    print(json.dumps({"open": url}), flush=True)


async def main(url: str, page: dict, search: dict) -> None:
    async with Client(url, auth=BrowserAuth("Python SDK", open_url=hand_to_test)) as client:
        await client.list_tools()
        await client.call_tool("memory_write", page)
        found = await client.call_tool("memory_search", search)
        print(json.dumps({"found": found.structured_content}), flush=True)


anyio.run(main, sys.argv[1], *map(json.loads, sys.argv[2:]))
