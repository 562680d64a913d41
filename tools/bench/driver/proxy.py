"""A loopback proxy that counts calls and lengthens each round trip."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Callable

CHUNK = 1 << 20


def background(work: Callable[[], None]) -> None:
    def until_closed() -> None:
        with contextlib.suppress(OSError):
            work()

    threading.Thread(target=until_closed, daemon=True).start()


class Proxy:
    """Holds every byte of a request for `delay` seconds. Replies, and TCP's own handshake, pass at once."""

    def __init__(self, target_port: int, delay: float) -> None:
        self.target_port, self.delay = target_port, delay
        self.calls = 0
        self.lock = threading.Lock()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self.listener.getsockname()[1]
        background(self.accept)

    def accept(self) -> None:
        while True:
            client, _ = self.listener.accept()
            Link(self, client, socket.create_connection(("127.0.0.1", self.target_port)))

    def count_call(self) -> None:
        with self.lock:
            self.calls += 1


class Link:
    """One connection. Its client waits for each reply, so a call begins whenever it speaks after the server has."""

    def __init__(self, proxy: Proxy, client: socket.socket, server: socket.socket) -> None:
        self.proxy, self.client, self.server = proxy, client, server
        self.answered = True
        self.held: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for work in (self.take_requests, self.release_requests, self.pass_replies):
            background(work)

    def take_requests(self) -> None:
        try:
            while data := self.client.recv(CHUNK):
                if self.answered:
                    self.answered = False
                    self.proxy.count_call()
                self.held.put((time.monotonic() + self.proxy.delay, data))
        finally:
            self.held.put((0, b""))

    def release_requests(self) -> None:
        while True:
            due, data = self.held.get()
            if not data:
                return self.server.shutdown(socket.SHUT_WR)
            if (wait := due - time.monotonic()) > 0:
                time.sleep(wait)
            self.server.sendall(data)

    def pass_replies(self) -> None:
        with self.client, self.server:
            while data := self.server.recv(CHUNK):
                self.answered = True
                self.client.sendall(data)
