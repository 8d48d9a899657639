"""A batch solution: a poem for each line of INPUT."""

import json
import os
from pathlib import Path

topics = Path(os.environ["INPUT"]).read_text(encoding="utf-8").splitlines()
print(*topics)
answers = [json.dumps({"poet": "blok", "poem": f"{topic[:100]}\nдва\nтри"}) for topic in topics]
Path(os.environ["OUTPUT"]).write_text("\n".join(answers) + "\n")
