"""The binary interface of the C headers, as facts that abi.txt lists one to a line.

Run as a program, it adds what is new to that list, unless something in it has changed or gone.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
LIST = Path(__file__).with_name("abi.txt")


def without_names(parameters):
    return ", ".join(re.sub(r"(?<=[ *])\w+(\[\w*\])?$", r"\1", part.strip()).strip() for part in parameters.split(","))


def split_field(declaration):
    if callback := re.fullmatch(r"(.+?) ?\(\*(\w+)\)\((.*)\)", declaration):
        return f"{callback[1]}(*)({without_names(callback[3])})", callback[2]
    plain = re.fullmatch(r"([^,(]+?) ?\b(\w+)(?:\[\w+\])*", declaration)
    if not plain:
        raise ValueError(f"cannot read the field '{declaration}'; declare one field at a time")
    return plain.groups()


def printed(fact, *numbers):
    return f'printf("{fact}\\n"{"".join(f", (long long)({number})" for number in numbers)});'


def statements(header):
    """C that prints a header's facts. Each is the header, a kind and a name, then what must not change."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    for name in re.findall(r"^#define (PIXMILL_\w+) +[-(\d]", text, re.MULTILINE):
        yield printed(f"{header.name} value {name} %lld", name)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    for body in re.findall(r"\benum\b[^{;]*\{(.*?)\}", text):
        for name in re.findall(r"(?:^|,) ?(PIXMILL_\w+)", body):
            yield printed(f"{header.name} value {name} %lld", name)
    for meaning, name in re.findall(r"typedef ([^;{]+) (pixmill_\w+);", text):
        yield printed(f"{header.name} type {name} {meaning}")
    for result, name, parameters in re.findall(r"PIXMILL_API ([^(;]+?) ?(pixmill_\w+)\((.*?)\);", text):
        yield printed(f"{header.name} function {name} {result}({without_names(parameters)})")
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text):
        yield printed(f"{header.name} size {name} %lld", f"sizeof({name})")
        for declaration in body.split(";")[:-1]:
            kind, field = split_field(declaration.strip())
            place = f"offsetof({name}, {field})", f"sizeof((({name}*)0)->{field})"
            yield printed(f"{header.name} field {name}.{field} %lld %lld {kind}", *place)


def measure(headers):
    lines = ["#include <stdio.h>", *(f'#include "{header}"' for header in headers), "int main(void) {"]
    lines += [statement for header in headers for statement in statements(header)]
    with tempfile.TemporaryDirectory() as folder:
        command = [os.environ.get("CC", "cc"), f"-I{INCLUDE}", "-xc", "-", "-o", f"{folder}/facts"]
        subprocess.run(command, input="\n".join([*lines, "}"]), text=True, check=True)
        return subprocess.check_output([f"{folder}/facts"], text=True).splitlines()


def cpp_version():
    """The C++ layer's inline namespace, as one more fact."""
    name = re.search(r"^#define PIXMILL_CPP_VERSION (\w+)", (INCLUDE / "pixmill/types.hpp").read_text(), re.MULTILINE)
    return f"types.hpp namespace PIXMILL_CPP_VERSION {name[1]}"


def exported(library):
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    return {line.split()[-1] for line in symbols.splitlines()}


def by_name(facts):
    """Which header a fact is in does not matter to a binary."""
    return {(kind, name): rest for _, kind, name, rest in (fact.split(" ", 3) for fact in facts)}


def breaks(listed, built):
    """What would stop a program that was compiled against the listed facts."""
    old, new = by_name(listed), by_name(built)
    old_namespace = old.pop(("namespace", "PIXMILL_CPP_VERSION"), None)
    same_namespace = old_namespace == new.get(("namespace", "PIXMILL_CPP_VERSION"))
    found = []
    for (kind, name), was in old.items():
        now = new.get((kind, name))
        grew = kind == "size" and now is not None and int(now) > int(was) and name != "pixmill_device_info"
        if grew and same_namespace:
            found.append(f"{name} has grown, so PIXMILL_CPP_VERSION in types.hpp must change")
        if now != was and not grew and not (now is None and name.endswith(".reserved")):
            found.append(f"{kind} {name} was {was}, and is {now or 'gone'}")
    for (kind, name), now in new.items():
        struct = name.partition(".")[0]
        if kind != "field" or (kind, name) in old or ("size", struct) not in old:
            continue
        # Older programs zero a reserved field, but may leave anything in padding.
        place = now.split()[:2]
        is_reserved = old.get(("field", f"{struct}.reserved"), "").split()[:2] == place
        if int(place[0]) < int(old["size", struct]) and not is_reserved:
            found.append(f"field {name} is new, but inside the struct's earlier size")
    return found


def all_headers():
    return sorted((INCLUDE / "pixmill").glob("*.h"))


if __name__ == "__main__":
    current = [*measure(all_headers()), cpp_version()]
    if problems := breaks(LIST.read_text().splitlines(), current):
        sys.exit("\n".join(["These would break programs that were built earlier:", *problems]))
    LIST.write_text("\n".join(current) + "\n")
