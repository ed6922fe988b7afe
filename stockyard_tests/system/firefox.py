"""The system's own Firefox, driven over WebDriver BiDi. Playwright drives only the builds that it downloads."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from stockyard_tests.system.processes import wait_until


class Firefox:
    """A tab, with the few methods of Playwright's page that the tests of both browsers use."""

    def __init__(self, socket):
        self.socket, self.ids = socket, count()
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        asked = next(self.ids)
        self.socket.send(json.dumps({"id": asked, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60))).get("id") != asked:
            pass
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self.tab, wait="complete")

    def go_back(self):
        self.send("browsingContext.traverseHistory", context=self.tab, delta=-1)

    def set_viewport_size(self, size):
        self.send("browsingContext.setViewport", context=self.tab, viewport=size)

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        reply = self.send("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True)
        if reply["type"] == "exception":
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return json.loads(reply["result"]["value"])


@contextmanager
def firefox(program, profile, closed_port):
    """Whatever Firefox itself would fetch goes to a proxy that is not there."""
    preferences = {
        "network.proxy.type": 1,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": closed_port for scheme in ("http", "ssl")},
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(profile),
    }
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = profile / "WebDriverBiDiServer.json"
            wait_until(lambda: address.exists() and address.read_text(encoding="utf-8"))
            port = json.loads(address.read_text(encoding="utf-8"))["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()  # Firefox can sit on a gentler signal for ever.
