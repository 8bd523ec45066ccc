"""Run in new network and mount namespaces: a machine, its neighbours, and its desktop.

Prints what answered at first, the reply that went with it, and what answered once some were opened.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import aclosing, contextmanager, suppress

MACHINE = "11.0.0.1"
NEIGHBOURS = ("11.0.0.2", "192.168.7.2", "100.64.7.2")
NAMES = {b"public": "11.0.0.2", b"wiki": "192.168.7.2"}
TRIED = "public.example 192.168.7.2 ::ffff:192.168.7.2 wiki.example 100.64.7.2 11.0.0.1 10.0.2.2"
PORTS = (("tcp", 80), ("udp", 80), ("tcp", 81), ("tcp", 5901))


def forever(step):
    def repeat():
        while True:
            step()

    threading.Thread(target=repeat, daemon=True).start()


def answer(address, port, reply):
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind((address, port))

    def step():
        data, sender = server.recvfrom(512)
        server.sendto(reply(data), sender)

    forever(step)


def greet(address, port):
    server = socket.create_server((address, port))
    forever(lambda: server.accept()[0].send(b"!"))


def look_up(query):
    address, is_ipv4 = NAMES.get(query[13 : 13 + query[12]]), query[-4:-2] == b"\0\1"
    record = (
        b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton(address) if address and is_ipv4 else b""
    )
    return query[:2] + b"\x81\x80\0\1\0" + bytes([bool(record), 0, 0, 0, 0]) + query[12:] + record


def host(addresses, ports):
    for address in addresses:
        answer(address, 80, bytes)
        for port in ports:
            greet(address, port)


def ip(*commands):
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def neighbours():
    print(flush=True)
    input()
    ip(*(f"address add {each}/32 dev far" for each in NEIGHBOURS), "link set far up")
    ip("route add default dev far")
    host(NEIGHBOURS, (80, 81))
    print(flush=True)
    sys.stdin.read()


def try_all():
    for name in TRIED.split():
        for protocol, port in PORTS:
            kind = socket.SOCK_STREAM if protocol == "tcp" else socket.SOCK_DGRAM
            family = socket.AF_INET6 if ":" in name else socket.AF_INET
            with suppress(OSError), socket.socket(family, kind) as client:
                client.settimeout(5)
                client.connect((name, port))
                if protocol == "udp":
                    client.send(b"!")
                if client.recv(1):
                    print(protocol, name, port)


async def tried(**flags):
    from deskhand.config.settings import load_settings
    from deskhand.environments.local_provider import local_client
    from deskhand.ipc.messages import RunCommand

    settings = load_settings(share_read_only=[os.path.dirname(__file__)], **flags)  # noqa: PTH120
    async with aclosing(local_client("main", settings)) as client:
        said = await client.request(RunCommand(f"{sys.executable} {__file__} try", 60, False, True))
    return [line for line in said.splitlines() if line.startswith(("tcp", "udp"))], said


@contextmanager
def little_internet():
    assert [name for _, name in socket.if_nameindex() if not name.startswith(("sit", "tunl"))] == [
        "lo"
    ]
    command = ["unshare", "--net", sys.executable, __file__, "neighbours"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as far,
        tempfile.NamedTemporaryFile("w") as resolver,
    ):
        far.stdout.readline()
        ip(f"link add near type veth peer name far netns {far.pid}", "link set lo up")
        ip(f"address add {MACHINE}/32 dev near", "link set near up", "route add default dev near")
        far.stdin.write(b"\n")
        far.stdout.readline()
        host((MACHINE, "127.0.0.1"), (80, 81, 5901))
        answer("127.0.0.1", 53, look_up)
        print("nameserver 127.0.0.1", file=resolver, flush=True)
        os.chmod(resolver.name, 0o644)  # noqa: PTH101
        subprocess.run(["mount", "--bind", resolver.name, "/etc/resolv.conf"], check=True)
        yield


def main():
    from deskhand.environments import local

    with little_internet():
        try:
            at_first, said = asyncio.run(tried())
            reach = ["wiki.example:80", "100.64.0.0/10", "10.0.0.0/8", "localhost"]
            print(json.dumps([at_first, said, asyncio.run(tried(reach=reach))[0]]))
        finally:
            local.stop("main")


if __name__ == "__main__":
    {"neighbours": neighbours, "try": try_all, "": main}["".join(sys.argv[1:])]()
