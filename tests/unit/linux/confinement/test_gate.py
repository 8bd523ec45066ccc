"""The keeper's side of the channel, with no network behind it."""

import asyncio
import errno
import socket
import threading
from unittest import mock

from deskhand.config.addresses import Address
from deskhand.ipc.reach import OpenAddresses
from deskhand.linux.confinement import gate, netlink, network
from deskhand.linux.confinement.mirror import Mirror


def test_a_passing_failure_opens_nothing_and_does_not_end_its_answers(monkeypatch):
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with ours, theirs, socket.create_server(("127.0.0.1", 0)) as server:
        address = Address(*server.getsockname())
        theirs.settimeout(10)
        monkeypatch.setattr(gate, "Network", lambda *_, **__: mock.Mock(packet_log=server))
        monkeypatch.setattr(netlink, "refused", lambda _: [address])
        keeper = gate.Gate(0, "")
        keeper.handlers[OpenAddresses](OpenAddresses([address]))
        answering = threading.Thread(target=keeper._answer, args=(ours,), daemon=True)
        answering.start()

        def ask(request):
            theirs.send(request)
            return theirs.recv(100)

        with mock.patch.object(netlink, "listener_list", side_effect=OSError(errno.EMFILE, "")):
            assert ask(gate.LIST) == b"[]"
            assert asyncio.run(Mirror(theirs).refused()) == []
        assert ask(gate.LIST) == b"[%d]" % address.port
        theirs.close()
        answering.join()


def test_every_missing_package_is_named(monkeypatch):
    monkeypatch.setattr(network.shutil, "which", lambda name, path=None: name == "nsenter")
    said = network.what_is_missing()
    assert "the slirp4netns package" in said
    assert "the nftables package" in said
