"""Skips headings, writes dates in ISO form, and takes the last total."""

import json
import re
import sys

text = json.load(sys.stdin)["invoice"]
vendor = next(line for line in text.splitlines() if not line.isupper())
date = re.sub(r"(\d\d)/(\d\d)/(\d{4})", r"\3-\2-\1", re.findall(r"Date: (\S+)", text)[0])
totals = re.findall(r"(?i)total.*: (-?[\d,.]+)", text)
print(json.dumps({"vendor": vendor, "date": date, "total": float(totals[-1].replace(",", ""))}))
