"""A first try: the first line, the date as written, and the first total."""

import json
import re
import sys

text = json.load(sys.stdin)["invoice"]
dates = re.findall(r"Date: (\S+)", text)
totals = re.findall(r"(?i)total: (-?[\d,.]+)", text)
print(json.dumps({"vendor": text.splitlines()[0], "date": dates[0], "total": float(totals[0].replace(",", ""))}))
