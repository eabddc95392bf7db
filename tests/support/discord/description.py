"""Checks requests and replies against Discord's own OpenAPI file, if a variable names one."""

import json
import os
import re
from functools import cache
from pathlib import Path

PATH = os.environ.get("GMTOOLS_DISCORD_SPEC")


@cache
def _description():
    return json.loads(Path(PATH).read_text(encoding="utf-8"))


def _followed(node):
    while "$ref" in node:
        steps, node = node["$ref"].split("/")[1:], _description()
        for step in steps:
            node = node[step]
    return node


@cache
def _operation(method, path):
    paths = _description()["paths"]
    fitting = (p for p in paths if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", p), path))
    template = min(fitting, key=lambda each: each.count("{"), default=None)
    return paths[template].get(method.lower()) if template else None


@cache
def _errors(schema, value):
    from jsonschema import Draft202012Validator

    whole = {**json.loads(schema), "components": _description()["components"]}
    found = Draft202012Validator(whole).iter_errors(json.loads(value))
    return [f"{error.json_path}: {error.message[:200]}" for error in found]


def _against(schema, value):
    """The items of a list are checked one by one, so that none is checked twice."""
    if isinstance(value, list) and "items" in schema:
        return [error for item in value for error in _against(schema["items"], item)]
    return _errors(json.dumps(schema), json.dumps(value))


def _fields(schema):
    schema = _followed(schema)
    parts = (*schema.get("allOf", ()), *schema.get("anyOf", ()))
    return set(schema.get("properties", ())).union(*map(_fields, parts))


def faults_of_request(method, path, query, has_token, content_type, body):
    if (operation := _operation(method, path)) is None:
        return ["there is no such operation"]
    faults = [] if has_token or {} in operation["security"] else ["it needs a token"]
    parameters = {each["name"]: each["schema"] for each in operation.get("parameters", ())}
    for name, text in query.items():
        if name not in parameters:
            faults.append(f"there is no parameter {name}")
        else:
            is_text = _followed(parameters[name])["type"] == "string"
            faults += _against(parameters[name], text if is_text else json.loads(text))
    if body is not None:
        schema = operation["requestBody"]["content"][content_type]["schema"]
        faults += _against(schema, body)
        faults += (f"there is no field {name}" for name in body.keys() - _fields(schema))
    return faults


def faults_of_reply(method, path, status, body):
    """The file describes no 5xx, which come from the servers in front of Discord."""
    replies = _operation(method, path)["responses"]
    reply = _followed(replies.get(str(status)) or replies[f"{status // 100}XX"])
    return _against(reply["content"]["application/json"]["schema"], body)
