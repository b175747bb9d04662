"""The examples in the manual run as they stand."""

import re
import shlex
import subprocess
import sys

import pytest

from embeddings.cli.main import main
from embeddings.paths import ROOT


@pytest.mark.parametrize(
    "name",
    ["README.md", *(f"docs/{name}.md" for name in ("words", "texts", "reports", "photos", "tables", "hub", "files"))],
)
def test_examples(name, request, tmp_path, monkeypatch, capfd, comments, sales, shop_photos):
    text = (ROOT / name).read_text("utf-8")
    if name == "docs/hub.md":
        request.getfixturevalue("hub_server")
        text = text.replace("http://127.0.0.1:7860", request.getfixturevalue("app").url.rstrip("/"))
    monkeypatch.chdir(tmp_path)
    comments[:400].to_csv("comentarios.csv", index=False)
    sales[:200].to_csv("clientes.csv", index=False)
    (tmp_path / "productos").symlink_to(shop_photos)
    blocks = re.findall("```(python|sh)\n(.*?)```", text, re.S)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        elif code.startswith("id="):
            assert "matches" in subprocess.run(code, shell=True, capture_output=True, text=True).stdout
        for line in re.findall("^embeddings (?!app|check).*", code, re.M):
            monkeypatch.setattr(sys, "argv", shlex.split(line))
            with pytest.raises(SystemExit) as end:
                main()
            assert end.value.code == 0, (line, capfd.readouterr().err)
