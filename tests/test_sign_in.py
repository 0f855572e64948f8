"""Keys, session cookies, CSRF tokens, throttling and OpenID Connect, as the door handles them."""

import httpx
import oidc_provider_mock
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from harness.program import Varve
from harness.provider import CLIENT_ID, CLIENT_SECRET, Provider
from harness.server import PASSWORD, Caller, Server


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider:
        yield provider


def serve(varve, issuer, *flags, secret=CLIENT_SECRET):
    varve.environment["VARVE_OIDC_CLIENT_SECRET"] = secret
    return Server(varve, "--oidc-issuer", issuer, "--oidc-client-id", CLIENT_ID, *flags)


@pytest.fixture(scope="module")
def server(tmp_path_factory, provider):
    with serve(
        Varve(tmp_path_factory.mktemp("sign_in")), provider.url, "--oidc-new-users"
    ) as server:
        yield server


def start(browser):
    """Where a browser is sent to sign in."""
    response = browser.http.get("/auth/oidc/start")
    assert response.status_code == 303, response.text
    return httpx.URL(response.headers["Location"])


def come_back(browser, provider, query, **token):
    parameters = {"state": query["state"], "code": provider.code_for(query, **token)}
    return browser.http.get(query["redirect_uri"], params=parameters)


def is_signed_in(browser):
    return browser.send("sessions.show").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Basic YTpi"},
        {"Cookie": "varve_session=wrong"},
    ],
)
def test_a_stranger_is_told_to_sign_in(server, headers):
    response = server.nobody.send("datasets.list", headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (401, "unauthenticated")
    assert response.headers["WWW-Authenticate"].startswith("Bearer")


def test_a_session_lives_in_a_cookie_that_scripts_cannot_read(server):
    browser = Caller(server)
    response = browser.send("sessions.create", name="owner", password=PASSWORD)
    cookie, *attributes = response.headers["Set-Cookie"].split("; ")
    assert set(attributes[1:]) == {"Path=/", "HttpOnly", "SameSite=Lax"}
    assert 0 < int(attributes[0].removeprefix("Max-Age=")) <= 168 * 3600
    assert cookie.partition("=")[2] not in response.text
    assert browser("sessions.show")["name"] == "owner"

    browser("sessions.delete", headers={"X-CSRF-Token": response.json()["csrf_token"]})
    assert "varve_session" not in browser.http.cookies
    server.nobody.refused("sessions.show", headers={"Cookie": cookie}, status=401)


def test_a_cookie_changes_nothing_without_its_own_token(server):
    browser = server.sign_in("owner")
    token = browser.http.headers.pop("X-CSRF-Token")
    other = server.sign_in("owner").http.headers["X-CSRF-Token"]
    for headers in (
        {},
        {"X-CSRF-Token": ""},
        {"X-CSRF-Token": other},
        {"X-CSRF-Token": token[:-1]},
    ):
        error = browser.refused("users.add", name="guarded", headers=headers, status=403)
        assert error["code"] == "bad_csrf_token"
    headers = {"X-CSRF-Token": token, "Origin": "https://other.example"}
    assert browser.refused("users.add", name="guarded", headers=headers)["code"] == "foreign_origin"
    browser("users.add", name="guarded", headers=headers | {"Origin": server.url})


def test_signing_in_needs_no_token_and_ignores_a_stale_cookie(server):
    credentials = {"name": "owner", "password": PASSWORD}
    browser = Caller(server)
    browser("sessions.create", headers={"Cookie": "varve_session=stale"}, **credentials)
    browser("sessions.create", **credentials)
    foreign = {"Origin": "https://other.example"}
    browser.refused("sessions.create", headers=foreign, status=403, **credentials)


def test_guessing_is_throttled(server):
    server.add_user("forgetful")
    for _ in range(5):
        server.nobody.refused("sessions.create", name="forgetful", password="wrong", status=401)
    response = server.nobody.send("sessions.create", name="forgetful", password=PASSWORD)
    assert (response.status_code, response.headers["Retry-After"]) == (429, "60")


def test_the_sign_in_page_can_ask_what_is_set_up(server, varve):
    assert server.nobody.http.get("/auth/methods").json() == {"password": True, "oidc": True}
    with Server(varve, set_up=False) as plain:
        assert plain.nobody.http.get("/auth/methods").json()["oidc"] is False
        assert plain.nobody.http.get("/auth/oidc/start").status_code == 404


def test_only_a_verified_email_finds_a_user_at_an_independent_provider(varve):
    people = [
        oidc_provider_mock.User(sub=sub, claims={"email": "a@example.org", "email_verified": sure})
        for sub, sure in [("unsure", False), ("sure", True)]
    ]
    with (
        oidc_provider_mock.run_server_in_thread(require_nonce=True, user_claims=people) as mock,
        serve(varve, f"http://localhost:{mock.server_port}") as server,
    ):
        server.owner("users.add", name="analyst", email="a@example.org")
        browser = Caller(server)
        for subject, status in [("unsure", 403), ("sure", 303)]:
            consent = httpx.post(start(browser), data={"sub": subject}, trust_env=False)
            response = browser.http.get(consent.headers["Location"])
            assert response.status_code == status, response.text
        assert response.headers["Location"] == "/"
        assert browser("sessions.show")["name"] == "analyst"
    code = httpx.URL(consent.headers["Location"]).params["code"]
    assert code not in server.log_file.read_text()


def test_a_newcomer_becomes_a_user_if_that_is_allowed(server, provider):
    browser = Caller(server)
    query = start(browser).params
    assert come_back(browser, provider, query, preferred_username="newcomer").status_code == 303
    assert browser("sessions.show")["name"] == "newcomer"
    assert list(browser.http.cookies) == ["varve_session"]


@pytest.mark.parametrize(
    "token",
    [
        {"iss": "https://other.example"},
        {"aud": "other"},
        {"aud": [CLIENT_ID, "other"]},
        {"azp": "other"},
        {"exp": 1_000_000},
        {"exp": None},
        {"exp": "never"},
        {"sub": None},
        {"nonce": "other"},
        {"nonce": None},
        {"alg": "none"},
        {"alg": "HS256"},
        pytest.param({"key": ec.generate_private_key(ec.SECP256R1())}, id="another key"),
    ],
    ids=str,
)
def test_a_bad_token_signs_nobody_in(server, provider, token):
    browser = Caller(server)
    response = come_back(browser, provider, start(browser).params, **token)
    assert (response.status_code, response.json()["error"]["code"]) == (401, "bad_credentials")
    assert not is_signed_in(browser)


def test_only_the_browser_that_began_can_finish(server, provider):
    browser, other = Caller(server), Caller(server)
    query = start(browser).params
    assert come_back(other, provider, query).status_code == 401
    own = start(other).params
    assert come_back(other, provider, query).status_code == 401
    assert come_back(other, provider, query.set("state", own["state"])).status_code == 401
    assert not is_signed_in(other)
    assert come_back(browser, provider, query).status_code == 303


def test_a_provider_s_refusal_is_passed_on(server):
    browser = Caller(server)
    answer = {"state": start(browser).params["state"], "error": "access_denied"}
    assert "access_denied" in browser.http.get("/auth/oidc/callback", params=answer).text


def test_a_wrong_client_secret_is_the_operator_s_to_mend(varve, provider):
    with serve(varve, provider.url, secret="the-wrong-secret") as server:
        browser = Caller(server)
        assert come_back(browser, provider, start(browser).params).status_code == 502
    assert "invalid_client" in server.log_file.read_text()
    assert "the-wrong-secret" not in server.log_file.read_text()


def test_a_provider_must_be_the_issuer_that_was_set(varve, provider):
    with serve(varve, provider.url + "/other") as server:
        assert server.nobody.http.get("/auth/oidc/start").status_code == 502
