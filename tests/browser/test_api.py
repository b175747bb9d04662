"""The named endpoints, through each client that the docs promise."""

import asyncio
import base64
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from embeddings.photos.grid import cross

NAMES = {"nearest_words", "compare_complaints", "comment_tone", "match_photo", "predict_income"}


@pytest.fixture(scope="module")
def client(app):
    return Client(app.url, verbose=False)


def test_gradio_client(client, shop_photos):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {f"/{name}" for name in NAMES}
    assert client.predict("Bodega", 1, "classic", api_name="/nearest_words")["matches"][0]["label"] == "mayorista"
    assert client.predict("llegó completo", "llegó incompleto", api_name="/compare_complaints")["verdict"] == "opposite"
    assert client.predict("no llegó mi pedido", api_name="/comment_tone")["tone"] == "negative"
    assert client.predict("dog", 1, api_name="/nearest_words")["counterpart"] == "perro"
    assert client.predict(cross(3, 3).ravel().tolist(), api_name="/match_photo")["label"] == "aceite"
    picture = base64.b64encode((shop_photos / "naranja" / "0.jpg").read_bytes()).decode()
    assert client.predict(picture=picture, api_name="/match_photo")["model"] == "grocery"
    answer = client.predict({"age": 19, "occupation": "Astronaut"}, api_name="/predict_income")
    assert answer["prediction"] == "<=50K" and "Astronaut" in answer["note"]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("nearest_words", ["<b>", 3, "assets/models/words/classic"], "Choose from"),
        ("nearest_words", ["a" * 200_000], "100 000"),
        ("compare_complaints", [None, "b"], "must be a text"),
        ("match_photo", ["assets/examples/comentarios.csv"], "36"),
        ("match_photo", [None, "assets/examples/comentarios.csv"], "picture"),
        ("predict_income", [{"<i>": 3}], "&lt;i&gt;"),
    ],
)
def test_bad_arguments_get_a_message_and_no_path_is_read(client, name, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(*arguments, api_name=f"/{name}")


def test_a_text_that_names_a_file_is_only_a_text(client):
    assert client.predict("/no/such/comentarios.csv", "fast", api_name="/comment_tone")["tone"]


def test_curl(app):
    def curl(*arguments):
        return subprocess.run(["curl", "-s", *arguments], capture_output=True, text=True, check=True).stdout

    address = f"{app.url}gradio_api/call/nearest_words"
    event = json.loads(curl(address, "-H", "Content-Type: application/json", "-d", '{"data": ["lunes", 3, "classic"]}'))
    assert '"label": "martes"' in curl(f"{address}/{event['event_id']}")


def test_mcp(app):
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async def ask():
        async with (
            streamable_http_client(f"{app.url}gradio_api/mcp/") as (read, write, *_),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            calls = {
                "nearest_words": {"word": "lunes"},
                "compare_complaints": {"a": "llegó", "b": "no llegó", "encoder": "fast"},
            }
            calls |= {
                "match_photo": {"pixels": cross(3, 3).ravel().tolist()},
                "predict_income": {"record": {"age": 19}},
            }
            return (await session.list_tools()).tools, [
                (await session.call_tool(*call)).content[0].text for call in calls.items()
            ]

    # Playwright keeps an event loop running on the main thread.
    with ThreadPoolExecutor(1) as pool:
        tools, answers = pool.submit(asyncio.run, ask()).result()
    assert {tool.name for tool in tools} == NAMES and all(tool.description for tool in tools)
    assert all(
        word in answer for word, answer in zip(("martes", "opposite", "aceite", "<=50K"), answers, strict=True)
    ), answers


def test_monitoring_is_closed(app):
    assert httpx.get(f"{app.url}monitoring/summary").status_code >= 400
