"""Lists and calls a tool with the Python MCP SDK's client, over Streamable HTTP and over stdio, and by OAuth.

`npm run test:python-client` runs it, with version 2 of the package `mcp`.
"""

import asyncio
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

TOOL = "droplet_world-clock_add_city"


async def check(transport_name, server):
    async with Client(server) as client:
        assert TOOL in [tool.name for tool in (await client.list_tools()).tools]
        result = await client.call_tool(TOOL, {"city": "Lisbon"})
        assert not result.is_error, result.content
        print(transport_name, client.protocol_version, result.structured_content["cities"][0]["timeZone"])


async def approve(url):
    """Does what a person does in the browser that the client opens."""
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as browser:
        request = (await browser.get(url)).url.fragment.split("/")[-1]
        answer = await browser.post(
            f"{os.environ['TOOLDROP_URL']}/v1/oauth-requests/{request}",
            headers={"authorization": f"Bearer {os.environ['PERSON_KEY']}"},
            json={"decision": "approve"},
        )
        await browser.get(answer.json()["redirectUrl"])


async def main(command, *args):
    settings = {name: os.environ[name] for name in ("TOOLDROP_URL", "TOOLDROP_APP_KEY")}
    headers = {"authorization": f"Bearer {settings['TOOLDROP_APP_KEY']}"}
    async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        await check("http", streamable_http_client(f"{settings['TOOLDROP_URL']}/mcp", http_client=http))
    await check("stdio", StdioServerParameters(command=command, args=list(args), env=settings))

    async with asyncio.TaskGroup() as person:

        async def open_url(url):
            person.create_task(approve(url))

        auth = BrowserAuth("Python", open_url=open_url)
        async with httpx2.AsyncClient(auth=auth, timeout=60, trust_env=False) as http:
            await check("oauth", streamable_http_client(f"{settings['TOOLDROP_URL']}/mcp", http_client=http))


asyncio.run(main(*sys.argv[1:]))
