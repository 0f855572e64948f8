"""An OpenID Connect provider on loopback that checks PKCE, and issues whatever token it is told."""

import base64
import hashlib
import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from harness.program import Answer

CLIENT_ID = "varve"
CLIENT_SECRET = "the-client-secret"


def encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Provider(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.codes: dict[str, tuple[str, str]] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def code_for(self, query: Answer, alg: str = "ES256", key: Any = None, **claims: Any) -> str:
        """Signs someone in for an authorization request. A claim that is None is left out."""
        usual = {"iss": self.url, "aud": CLIENT_ID, "sub": "1", "nonce": query["nonce"]}
        claims = usual | {"exp": int(time.time()) + 3600} | claims
        parts = {"alg": alg, "kid": "1"}, {k: v for k, v in claims.items() if v is not None}
        signed = ".".join(encoded(json.dumps(part).encode()) for part in parts).encode()
        pair = utils.decode_dss_signature((key or self.key).sign(signed, ec.ECDSA(hashes.SHA256())))
        signature = {
            "ES256": b"".join(number.to_bytes(32) for number in pair),
            "HS256": hmac.digest(CLIENT_SECRET.encode(), signed, "sha256"),
            "none": b"",
        }[alg]
        code = f"code-{time.monotonic_ns()}"
        self.codes[code] = query["code_challenge"], f"{signed.decode()}.{encoded(signature)}"
        return code


class Handler(BaseHTTPRequestHandler):
    server: Provider

    def do_GET(self) -> None:
        url = self.server.url
        if self.path == "/keys":
            point = self.server.key.public_key().public_numbers()
            x, y = encoded(point.x.to_bytes(32)), encoded(point.y.to_bytes(32))
            self.answer(200, keys=[{"kty": "EC", "crv": "P-256", "kid": "1", "x": x, "y": y}])
        else:
            endpoints = {"authorization_endpoint": f"{url}/in", "token_endpoint": f"{url}/token"}
            self.answer(200, issuer=url, jwks_uri=f"{url}/keys", **endpoints)

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, token = self.server.codes.pop(form["code"], ("", ""))
        basic = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {basic}":
            self.answer(401, error="invalid_client")
        elif challenge != encoded(hashlib.sha256(form["code_verifier"].encode()).digest()):
            self.answer(400, error="invalid_grant")
        else:
            self.answer(200, id_token=token)

    def answer(self, status: int, **fields: Any) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())

    def log_message(self, *_: object) -> None:
        pass
