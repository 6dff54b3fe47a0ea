"""Points generated requests at the things that exist, and keeps every address in them on the test's own site.

With the operator's key, toolDrop contacts whatever a build, login, watch, webhook or tool file names, and installs
from any folder. So no text of a body goes out with the signs that make an address or a path, unless its field is
known to hold neither.
"""

import copy
import json
import os
import re
import zlib
from urllib.parse import quote

import requests
import schemathesis

WORLD = json.loads(os.environ["WORLD"])
SITE = WORLD["site"]
IDS = WORLD["ids"]
NEVER_AN_ADDRESS = {"task", "name", "title", "summary", "note", "reason", "expiresAt", "timeZone", "cron", "password"}
REFERENCES = {"tool": "tools", "login": "logins", "client": "clients"}
SHORT_WAIT = 0.01

operator = requests.Session()
operator.trust_env = False
operator.headers["Authorization"] = f"Bearer {WORLD['key']}"


def roll(*values):
    """A number that depends on the case alone, so that a failure can be repeated."""
    return zlib.crc32(ascii(values).encode())


def defused(value):
    if isinstance(value, str):
        return re.sub(r"[:/\\]", "_", value)
    if isinstance(value, bytes):
        return b"not JSON " + value
    if isinstance(value, (list, tuple)):
        return [defused(each) for each in value]
    if isinstance(value, dict):
        return {defused(name): defused(each) for name, each in value.items()}
    return value


def known(kind, dice):
    return IDS[kind][dice // 4 % len(IDS[kind])]


def field(name, value, dice):
    if not isinstance(value, str):
        return defused(value)
    is_real = dice % 4 > 0
    escaped = quote(value, safe="", errors="replace")
    if name in ("url", "webhook", "openapi") and is_real:
        return f"{SITE}/{escaped}"
    if name == "curl":
        # A command's address needs no scheme, so generated text never stands where one could.
        return f"curl '{SITE}/{escaped}'" if is_real else f"text {defused(value)}"
    if name == "folder":
        return WORLD["module"] if dice % 2 else f"{WORLD['folder']}/a{defused(value)}"
    if name in REFERENCES and is_real:
        return known(REFERENCES[name], dice)
    return value if name in NEVER_AN_ADDRESS else defused(value)


def completed(path, body, dice):
    """No generator would arrive at a valid recipe or at fields that go together, so half of the bodies are given them."""
    if dice % 2:
        return body
    file = copy.deepcopy(WORLD["toolFile"])
    file["tool"]["examples"] = [{"generated": body}]
    if path.endswith("/recipe"):
        return file
    if path.endswith("/import"):
        return {**file, "droplet": "imported", "name": f"tool-{dice % 20}"}
    if path == "/v1/droplets":
        source = {"folder": body["folder"]} if "folder" in body else {"file": {**file, "droplet": "installed"}}
        return {**source, "replace": True}
    if path == "/v1/logins":
        kept = {name: value for name, value in body.items() if name in ("url", "name", "username", "password")}
        return {"username": "ann", "password": "secret", **kept}
    return body


@schemathesis.hook
def before_call(ctx, case, kwargs):
    dice = roll(case.path_parameters, case.query, case.body)
    for kind, name in re.findall(r"([\w-]+)/\{(\w+)\}", case.path):
        if kind in IDS and roll(dice, name) % 4 > 0:
            case.path_parameters[name] = known(kind, dice)

    query = case.query or {}
    for name in REFERENCES.keys() & query.keys():
        query[name] = field(name, query[name], dice)
    if re.fullmatch(r"[\d.]+(e\+?\d+)?", str(query.get("wait"))):
        query["wait"] = SHORT_WAIT

    if isinstance(case.body, dict):
        body = {name: field(name, value, roll(dice, name)) for name, value in case.body.items()}
        case.body = completed(case.path, body, dice)
    else:
        case.body = defused(case.body)


@schemathesis.hook
def after_call(ctx, case, response):
    """Notes the status. Undoes what would turn later requests away, and cancels jobs, which need browsers."""
    with open(WORLD["tally"], "a") as tally:
        print(case.operation.label, response.status_code, file=tally)
    if case.method == "GET" or response.status_code >= 300:
        return
    api = WORLD["url"] + "/v1"
    if case.path == "/v1/settings":
        operator.patch(f"{api}/settings", json={"mcp": True})
    elif case.path.startswith("/v1/droplets") and case.method != "DELETE":
        for droplet in IDS["droplets"]:
            operator.patch(f"{api}/droplets/{droplet}", json={"enabled": True})
    elif case.path.startswith("/v1/sites"):
        operator.patch(f"{api}/sites/{IDS['sites'][0]}", json={"isAllowed": True})
        operator.put(f"{api}/sites/{IDS['sites'][0]}/limits", json={})
    elif case.path.endswith(("/pin", "/rollback")):
        operator.delete(f"{api}/tools/{case.path_parameters['name']}/pin")
    elif response.status_code == 202 and "stage" in response.json():
        operator.delete(f"{api}/jobs/{response.json()['id']}")
