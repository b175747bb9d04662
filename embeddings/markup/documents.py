"""A report as one HTML file, which needs no network and prints well."""

from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

STYLE = Path(__file__).with_name("pieces.css")
_FILE = Markup("""<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<body class="v-result">
<h1>{title}</h1>
{body}
<script>const data = {data};
{script}</script>
</body>
</html>
""")  # noqa: E501


def document(title: str, body: Markup, language: str, script: Path | None = None, data: object = None) -> str:
    """Our own `script` finds the user's `data` under that name."""
    style = "".join(path.read_text("utf-8") for path in (STYLE, STYLE.with_name("document.css")))
    return _FILE.format(
        language=language,
        title=title,
        style=Markup(style),
        body=body,
        data=htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":")),
        script=Markup(script.read_text("utf-8") if script else ""),
    )
