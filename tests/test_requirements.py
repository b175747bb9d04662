import ast
import re
import sys
from importlib.metadata import packages_distributions

from embeddings.paths import PACKAGE, ROOT


def normal(name):
    return re.sub("[-_.]", "-", name.lower())


def test_every_package_that_the_source_imports_is_declared():
    declared = set(map(normal, re.findall(r"^[\w.-]+", (ROOT / "requirements.txt").read_text(), re.M)))
    imported = set()
    for node in (node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported.add((getattr(node, "module", None) or node.names[0].name).split(".")[0])
    outside, owners = imported - sys.stdlib_module_names - {"embeddings"}, packages_distributions()
    assert len(outside) > 20 and [name for name in outside if not declared & set(map(normal, owners[name]))] == []
