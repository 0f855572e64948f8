"""How the server hands out the web app. What the app does is tested in web/e2e."""

import re

import pytest

from harness.server import Server


def policy_of(response):
    directives = response.headers["Content-Security-Policy"].split("; ")
    return {name: values for name, *values in map(str.split, directives)}


def test_any_screen_gets_the_page_under_a_strict_policy(varve):
    with Server(varve, set_up=False) as server:
        pages = [server.nobody.http.get(path) for path in ("/", "/datasets/orders/data?page=2")]
    nonces = [re.search(r'name="varve-nonce" content="(.+?)"', page.text)[1] for page in pages]
    assert nonces[0] != nonces[1]
    for page, nonce in zip(pages, nonces, strict=True):
        policy = policy_of(page)
        assert policy["script-src"] == ["'self'"]
        assert policy["style-src"] == ["'self'", f"'nonce-{nonce}'"]
        assert policy["img-src"] == ["'self'", "data:"]
        assert policy["default-src"] == policy["frame-ancestors"] == ["'none'"]
        assert page.headers["Referrer-Policy"] == "no-referrer"
        assert page.headers["Cache-Control"] == "no-store"


def test_assets_are_typed_compressed_and_kept(varve):
    types = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    with Server(varve, set_up=False) as server:
        http = server.nobody.http
        assets = re.findall(r'"(/assets/[^"]+\.(\w+))"', http.get("/").text)
        assert {extension for _, extension in assets} == set(types)
        for path, extension in assets:
            packed, plain = http.get(path), http.get(path, headers={"Accept-Encoding": "identity"})
            assert packed.content == plain.content
            assert ("Content-Encoding" in packed.headers) == (extension != "svg")
            assert "Content-Encoding" not in plain.headers
            assert plain.headers["Content-Type"].startswith(types[extension])
            assert "immutable" in plain.headers["Cache-Control"]


def test_what_is_no_screen_is_not_found(varve):
    with Server(varve, set_up=False) as server:
        for request in ("GET /assets/gone.js", "GET /api/v2/me", "GET /auth/other", "POST /sql"):
            response = server.nobody.http.request(*request.split())
            assert response.json()["error"]["code"] == "not_found", request


def test_the_page_is_told_of_the_tile_server_and_may_show_its_tiles(varve):
    tiles = 'https://{s}.tiles.invalid/{z}/{x}/{y}.png?a=1&b="2"'
    with Server(varve, "--map-tiles", tiles, set_up=False) as server:
        page = server.nobody.http.get("/")
    assert (
        'content="https://{s}.tiles.invalid/{z}/{x}/{y}.png?a=1&amp;b=&quot;2&quot;"' in page.text
    )
    assert policy_of(page)["img-src"] == ["'self'", "data:", "https://*.tiles.invalid"]


@pytest.mark.parametrize("tiles", ["https://tiles.invalid/", "https://a; script-src */{z}/{x}/{y}"])
def test_a_senseless_tile_address_is_refused(varve, tiles):
    assert varve.refused("serve", "--port", 0, "--map-tiles", tiles)["code"] == "bad_setting"
