"""From each earlier version of `map.json` to the next."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

Json = dict[str, Any]
Member = Callable[[str], bytes]  # Of the zip, by its name.

VERSION = 2
_DRAFTED = re.compile(r"centre|[hs]\d+|t\d+\+\d+\+\d+|c .*", re.S)  # The ids that version 1's engines gave.


def _from_1(saved: Json, member: Member, names: Collection[str]) -> Json:
    """It had at most one document, one `source` a node, and ids that were unique only within that document."""
    import hashlib  # It loads OpenSSL, which an empty window need not wait for.

    text = json.loads(member("document.json"))["text"] if "document.json" in names else None
    document = "" if text is None else hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()

    def new_id(old: str) -> str:
        return f"{document}:{old}" if document and _DRAFTED.fullmatch(old) else old

    def citation(source: Json) -> Json:
        renamed = {"text": "sentence", "phrase": "phrase", "page": "page", "definition": "gloss", "is_guess": "matched"}
        span = [source["start"], source["end"]] if source["end"] else None
        return {new: source[old] for new, old in renamed.items() if old in source} | {
            "span": span,
            "document": document,
        }

    sheets = list(saved.get("others", ()))
    sheets.insert(current := saved.get("place", 0), saved)
    for sheet in sheets:
        for node in sheet["nodes"]:
            if source := node.get("source"):
                node["citations"] = [citation(source)]
            if node["id"] == "centre" or (source and not source["end"]):
                node["role"] = "title"
            elif re.fullmatch(r"h\d+", node["id"]):
                node["role"] = "heading"
            node["id"], node["children"] = new_id(node["id"]), list(map(new_id, node.get("children", ())))
        for link in sheet.get("links", ()):
            link["citation"] = (source := link.pop("source", None)) and citation(source)
            link["start"], link["end"] = new_id(link["start"]), new_id(link["end"])
        sheet["deleted"] = ["|".join(sorted(map(new_id, key.split("|")))) for key in sheet["deleted"]]
        sheet["subject"] = sheet.get("subject") and new_id(sheet["subject"])
        sheet["documents"] = {document: "document.json"} if document else {}
    return {"current": current, "sheets": sheets}


MIGRATIONS = {1: _from_1}  # By the version that each reads.
