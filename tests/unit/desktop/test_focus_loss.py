import pytest
from support.replaying import play

from deskhand.agent.outcome import Stop
from deskhand.routines.format.parse import parse

SENDING = 'version: 1\nsteps:\n  - switch: orders\n  - click: button "Send"\n'


@pytest.fixture
def orders(backend):
    """Its Send button costs the person their focus."""
    orders = backend.start("orders")
    send = orders["Send"].on_click

    def steal(*arguments):
        backend.losses += 1
        send(*arguments)

    orders["Send"].on_click = steal
    return orders


def test_the_call_says_so_and_each_conversation_hears_once(orders, desktop, ids, connect):
    other, send = connect(), ids("Send")
    assert "The call ran" in desktop.fails("FOCUS_LOST", "perform", elementID=send)
    assert "did not run" in other.fails("FOCUS_LOST", "perform", target='button "Send"')
    assert len(orders.had("sent")) == 1
    for each in (desktop, other, connect()):
        assert "Send" in each.read()


def test_it_outranks_another_failure(orders, desktop, ids):
    steps = [{"elementID": ids("Send")}, {"action": "select", "text": "No > Such"}]
    assert "Step 1 ran" in desktop.fails("FOCUS_LOST", "perform_sequence", steps=steps)


def test_it_ends_a_routine(orders, desktop):
    assert play(desktop, parse(SENDING, "test")).stop is Stop.FOCUS_LOST


def test_an_earlier_loss_does_not(backend, desktop):
    backend.start("orders")
    backend.losses += 1
    assert play(desktop, parse(SENDING, "test")).achieved
