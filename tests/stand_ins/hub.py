"""Enough of the Hub for the real huggingface_hub client: repositories, revisions, LFS, Xet and privacy."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field

from tests.stand_ins.server import StandIn

USERS = {"hf_ana": "ana", "hf_owner": "owner"}
MISSING = (401, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"})


@dataclass
class Repo:
    private: bool
    hardware: str | None = None
    commits: dict = field(default_factory=dict)

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.commits[hashlib.sha1(f"{id(self)} {len(self.commits)}".encode()).hexdigest()] = files
        return self


class Hub(StandIn):
    def __init__(self):
        super().__init__()
        self.repos, self.blobs, self.lfs = {}, {}, False
        self.refusals = {}

    def add(self, name, files, private=False):
        self.repos["models", name] = Repo(private).commit(files)

    def downloaded(self):
        return {path.rpartition("/")[2] for method, path, _ in self.requests if method == "GET" and "/resolve/" in path}

    def answer(self, method, path, query, body, token):
        if path in self.refusals:
            return self.refusals[path]
        if path.startswith("/blobs/"):
            self.blobs[path.removeprefix("/blobs/")] = body
            return 200, {}, {}
        if path.startswith("/xet/"):
            return self.store(path, body)
        if token and token not in USERS:
            return (
                401,
                {"error": "Invalid credentials"},
                {"X-Error-Message": "Invalid credentials in Authorization header"},
            )
        if path == "/api/validate-yaml":
            return 200, {}, {}
        if path == "/api/repos/create":
            return self.create(json.loads(body), USERS.get(token))
        found = re.fullmatch(r"(?:/api)?(?:/(models|spaces))?/([^/]+/[^/]+?)(?:\.git)?(?:/(.*))?", path)
        if not found:
            return 404, {}, {}
        kind, name, action = found[1] or "models", found[2], found[3] or "revision/main"
        repo, is_owner = self.repos.get((kind, name)), USERS.get(token) == name.split("/")[0]
        if not repo or (repo.private and not is_owner):
            return MISSING
        if action.startswith(("xet-write-token", "xet-read-token")):
            access = {"casUrl": f"{self.url}/xet", "accessToken": "xet", "exp": 2**32}
            names = ("X-Xet-Cas-Url", "X-Xet-Access-Token", "X-Xet-Token-Expiration")
            return 200, access, dict(zip(names, access.values(), strict=True))
        if method == "POST":
            return self.write(repo, name, action, body) if is_owner else (403, {"error": "Forbidden"}, {})
        return self.read(repo, name, *action.split("/", 2))

    def store(self, path, body):
        """Xet's storage, for one large file at a time, sent in chunks that are not compressed."""
        if "/xorbs/" in path:
            content = b""
            while body and not body.startswith(b"XETBLOB"):
                end = 8 + int.from_bytes(body[1:4], "little")
                content, body = content + body[8:end], body[end:]
            self.blobs[hashlib.sha256(content).hexdigest()] = content
            return 200, {"was_inserted": True}, {}
        if "/v1/reconstructions/" in path or "/chunk/" in path:
            return self.fetch(path)
        return (200, {"type": "result", "result": 1}, {}) if path.endswith("/shards") else (404, {}, {})

    def fetch(self, path):
        """How to put a stored file together, and then its only chunk."""
        digest = path.rpartition("/")[2]
        content = self.blobs[digest]
        chunk = 2 * (b"\0" + len(content).to_bytes(3, "little")) + content
        if "/chunk/" in path:
            return 206, chunk, {"Content-Range": f"bytes 0-{len(chunk) - 1}/{len(chunk)}"}
        first = {"range": {"start": 0, "end": 1}}
        source = first | {"url": f"{self.url}/xet/chunk/{digest}", "url_range": {"start": 0, "end": len(chunk) - 1}}
        terms = [first | {"hash": digest, "unpacked_length": len(content)}]
        return 200, {"offset_into_first_range": 0, "terms": terms, "fetch_info": {digest: [source]}}, {}

    def create(self, asked, user):
        name, kind = f"{asked['organization']}/{asked['name']}", asked.get("type", "model") + "s"
        if user != asked["organization"]:
            return 403 if user else 401, {"error": "You may not create a repository there"}, {}
        link = {"url": f"{self.url}/{'spaces/' * (kind == 'spaces')}{name}"}
        if (kind, name) in self.repos:
            return 409, link, {}
        private = asked.get("private") or asked.get("visibility") == "private"
        self.repos[kind, name] = Repo(bool(private), asked.get("hardware")).commit({".gitattributes": b""})
        return 200, link, {}

    def read(self, repo, name, action, revision, file=None):
        commit = repo.head if revision == "main" else revision
        if commit not in repo.commits:
            return 404, {}, {"X-Error-Code": "RevisionNotFound"}
        files = repo.commits[commit]
        if action == "revision":
            siblings = [{"rfilename": each, "size": len(content)} for each, content in files.items()]
            return 200, {"id": name, "sha": commit, "private": repo.private, "siblings": siblings}, {}
        if file not in files:
            return 404, {}, {"X-Error-Code": "EntryNotFound"}
        headers = {"ETag": f'"{hashlib.sha1(files[file]).hexdigest()}"', "X-Repo-Commit": commit}
        if (digest := hashlib.sha256(files[file]).hexdigest()) in self.blobs:
            token_at = f"{self.url}/api/models/{name}/xet-read-token/{commit}"
            headers |= {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": token_at}
        return 200, files[file], headers

    def write(self, repo, name, action, body):
        if action == "hardware":
            repo.hardware = json.loads(body)["flavor"]
            return 200, {"stage": "BUILDING", "hardware": {"current": None, "requested": repo.hardware}}, {}
        if action.startswith("preupload"):
            large = (".safetensors", ".ubj", ".xz") if self.lfs else ()
            paths = [file["path"] for file in json.loads(body)["files"]]
            modes = [
                {"path": path, "uploadMode": "lfs" if path.endswith(large) else "regular", "shouldIgnore": False}
                for path in paths
            ]
            return 200, {"files": modes}, {}
        if action.endswith("objects/batch"):
            objects = [
                each | {"actions": {"upload": {"href": f"{self.url}/blobs/{each['oid']}"}}}
                for each in json.loads(body)["objects"]
            ]
            return 200, {"transfer": "basic", "objects": objects}, {}
        files = dict(repo.files)
        for line in map(json.loads, body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "deletedFile":
                del files[value["path"]]
            elif key != "header":
                files[value["path"]] = (
                    self.blobs[value["oid"]] if key == "lfsFile" else base64.b64decode(value["content"])
                )
        return 200, {"commitOid": repo.commit(files).head, "commitUrl": f"{self.url}/{name}/commit/{repo.head}"}, {}
