import json
import sys

import pytest

from embeddings.cli.main import main


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """Run a command in an empty folder. With --json, returns the document; otherwise what was printed."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["embeddings", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        printed = capfd.readouterr()
        assert end.value.code == status, printed.err
        return json.loads(printed.out) if "--json" in arguments and not status else printed

    return command
