"""The public surface, one line for each thing that a program may rely on.

python -m tests.promises.surface > tests/promises/surface.txt
"""

import inspect
import os
import re
from pathlib import Path

import click
import django
from django.urls import reverse

import rankbook
from rankbook.cli import rankbook as command_line
from rankbook.rulebooks import preset_names

SHARED_PAGES = {
    "home:health": [],
    "family:page": ["SECRET"],
    "family:certificate": ["SECRET", "SERIAL"],
    "public:page": ["PATH"],
}
"""Addresses that end up on paper, or in somebody else's settings."""


def python():
    for name in rankbook.__all__:
        found = getattr(rankbook, name)
        yield f"python {name}"
        if inspect.isfunction(found):
            for place, argument in enumerate(inspect.signature(found).parameters.values()):
                kind = "keyword" if argument.kind is argument.KEYWORD_ONLY else f"{argument.kind.name.lower()} {place}"
                default = "" if argument.default is argument.empty else f" = {argument.default!r}"
                yield f"python {name} {argument.name}: {kind}{default}"


def commands():
    context = click.Context(command_line)
    for name in command_line.list_commands(context):
        yield f"command {name}"
        for parameter in command_line.get_command(context, name).params:
            is_option = isinstance(parameter, click.Option)
            takes = "flag" if is_option and parameter.is_flag else "value"
            marks = [
                takes,
                *["required"] * parameter.required,
                *["repeats"] * (parameter.multiple or parameter.nargs < 0),
            ]
            for spelling in (*parameter.opts, *parameter.secondary_opts) if is_option else [parameter.name.upper()]:
                yield f"command {name} {spelling}: {', '.join(marks)}"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"command {name} {spelling} {choice}"


def api():
    from rankbook.web.api.urls import api

    document = api.get_openapi_schema(path_prefix="/api/v1/")

    def shapes(schema):
        return re.findall(r"#/components/schemas/([^']+)", str(schema))

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield f"{route}: {operation['operationId']}"
            for parameter in operation["parameters"]:
                if parameter["in"] != "path":
                    yield f"{route} {parameter['in']} {parameter['name']}{': required' * parameter['required']}"
            for shape in shapes(operation.get("requestBody")):
                yield f"{route} takes {shape}"
            for status, answer in operation["responses"].items():
                if status != "default":
                    yield " ".join((f"{route} answers {status}", *shapes(answer)))
    for name, shape in document["components"]["schemas"].items():
        yield from (f"shape {name} {value}" for value in shape.get("enum", ()))
        for key, schema in shape.get("properties", {}).items():
            kinds = sorted({*shapes(schema), *re.findall(r"'type': '(\w+)'", str(schema))})
            yield f"shape {name} {key}: {', '.join(kinds + ['required'] * (key in shape.get('required', ())))}"


def others():
    from rankbook.club.outbox.models import Topic

    yield from (f"preset {name}" for name in preset_names())
    yield from (f"webhook {topic}" for topic in Topic)
    yield from (f"page {reverse(name, args=parts)}" for name, parts in SHARED_PAGES.items())
    source = "".join(file.read_text("utf-8") for file in Path(rankbook.__file__).parent.rglob("*.py"))
    yield from (f"variable {name}" for name in re.findall(r'"(RANKBOOK_[A-Z_]+|DATABASE_URL)"', source))


ONCE_REQUIRED = {"command publish FOLDER: value"}
"""A program that gives one of these, as an earlier release made it do, works as it did."""


def surface():
    lines = {line.rstrip(": ") for part in (python, commands, api, others) for line in part()}
    return lines | {f"{line}, required" for line in lines & ONCE_REQUIRED}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    print("\n".join(sorted(surface())))
