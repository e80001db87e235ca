"""Transactions of a Redis server as a world: piaget run -- python3 examples/redis_adapter.py

It starts a server of its own, on a free port of loopback. Its arguments are passed on to redis-server.
"""

import json
import socket
import subprocess
import sys
import time

COMMANDS = {
    "multi": "MULTI",
    "exec": "EXEC",
    "discard": "DISCARD",
    "watch": "WATCH key",
    "set": "SET key 1",
}


def say(message: object) -> None:
    print(json.dumps(message), flush=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def connect(port: int, server: subprocess.Popen[bytes]) -> socket.socket:
    while server.poll() is None:
        try:
            return socket.create_connection(("127.0.0.1", port))
        except ConnectionRefusedError:
            time.sleep(0.02)
    sys.exit("redis-server did not start")


def serve(connection: socket.socket) -> None:
    replies = connection.makefile()

    def ask(command: str) -> str:
        """Returns the kind of reply. An array's length is left out, as it would count without end."""
        connection.sendall(f"{command}\r\n".encode())
        word = replies.readline().split()[0]
        if word == "*-1":
            return "nil"
        if word.startswith("*"):
            for _ in range(int(word[1:])):
                replies.readline()
            return "results"
        return word[1:]

    say({"piaget": 1, "actions": list(COMMANDS), "sensors": {"reply": "symbol"}})
    for line in sys.stdin:
        request = json.loads(line)
        if "reset" in request:
            ask("RESET")
            ask("FLUSHALL")
            say({"obs": {}})
        else:
            say({"obs": {"reply": ask(COMMANDS[request["step"]])}})


port = free_port()
settings = ["--bind", "127.0.0.1", "--port", str(port), "--save", ""]
with subprocess.Popen(["redis-server", *settings, *sys.argv[1:]], stdout=sys.stderr) as server:
    try:
        serve(connect(port, server))
    finally:
        server.terminate()
