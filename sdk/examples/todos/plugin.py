"""Lists the TODO and FIXME comments in the ABAP sources of a package."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from urllib.parse import unquote

import wit_world
from componentize_py_types import Err
from wit_world.imports import adt, tools
from wit_world.imports.types import Error, Output

ABAP_TYPES = {"CLAS/OC", "INTF/OI", "PROG/P", "PROG/I", "FUGR/F", "FUGR/FF", "FUGR/I"}
CLASS_INCLUDES = ["definitions", "implementations", "macros", "testclasses"]

# A star in the first column, or a quotation mark outside every kind of literal.
COMMENT = re.compile(r"""(?:\*|(?:'[^']*'|`[^`]*`|\|(?:\\.|[^|\\])*\||[^"'`|])*")(.*)""")
MARKER = re.compile(r"\b(?:TODO|FIXME)\b.*", re.IGNORECASE)


@dataclass
class Source:
    name: str
    include: str
    path: list[str]


@dataclass
class Todo:
    name: str
    include: str
    line: int
    text: str


class WitWorld(wit_world.WitWorld):
    def call(self, tool: str, arguments: str) -> Output:
        given = json.loads(arguments)
        sources = list(sources_of(given["package"], given["maxObjects"]))
        todos = [todo for source, text in read(sources) for todo in todos_in(source, text)]
        lines = [f"{todo.name} {todo.include}:{todo.line}: {todo.text}" for todo in todos]
        return Output(
            text=["\n".join([*lines, f"{len(todos)} found."])],
            data=json.dumps({"todos": [asdict(todo) for todo in todos]}),
            notes=[],
        )


def sources_of(package: str, limit: int) -> Iterator[Source]:
    reply = tools.call("SAPRead", json.dumps({"type": "DEVC", "name": package, "maxResults": limit}))
    contents = json.loads(reply.data or "{}")
    if contents["listing"]["possiblyTruncated"]:
        message = f"the listing of {package} was cut off at {limit} objects"
        raise Err(Error("CHECK_INCOMPLETE", message, "raise `maxObjects`, up to 1000"))
    if not contents["objects"]:
        raise Err(Error("CHECK_INCOMPLETE", f"SAP lists nothing in {package}", "check the package's name"))
    for member in contents["objects"]:
        if member["type"] in ABAP_TYPES:
            path = [unquote(segment) for segment in member["uri"].split("/")[1:]]
            yield Source(member["name"], "main", [*path, "source", "main"])
            if member["type"] == "CLAS/OC":
                yield from (Source(member["name"], part, [*path, "includes", part]) for part in CLASS_INCLUDES)


def read(sources: list[Source]) -> Iterator[tuple[Source, str]]:
    query, headers = [("version", "active")], [("accept", "text/plain")]
    replies = adt.send_all([adt.Request("GET", source.path, query, headers, b"") for source in sources])
    for source, reply in zip(sources, replies, strict=True):
        if isinstance(reply, Err):
            raise reply
        status = reply.value.status
        if status == 200:
            yield source, reply.value.body.decode()
        # A class need not have every include.
        elif status != 404 or source.include == "main":
            raise Err(Error("SAP_HTTP_ERROR", f"{source.name} cannot be read: SAP answered {status}", None))


def todos_in(source: Source, text: str) -> Iterator[Todo]:
    for number, line in enumerate(text.split("\n"), start=1):
        if (comment := COMMENT.match(line)) and (marker := MARKER.search(comment[1])):
            yield Todo(source.name, source.include, number, marker[0].strip())
