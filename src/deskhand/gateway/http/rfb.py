"""The little of RFB that relaying needs: both handshakes, and where a client's messages end."""

import asyncio
import struct
from collections.abc import AsyncIterator

from deskhand.ipc.relay import Stream

VERSION = b"RFB 003.008\n"
OFFER_NO_PASSWORD = b"\1\1"
SUCCESS = bytes(4)
SHARED = b"\1"
"""Anything else would ask the server to drop the other viewers."""

_PASSWORD_SECURITY = b"\2"
# Every VNC password file is obscured with this key.
_FILE_KEY = bytes((23, 82, 107, 6, 35, 78, 88, 7))

_SET_ENCODINGS, _CUT_TEXT, _FENCE, _SET_SIZE = 2, 6, 248, 251
_FIXED_BYTES = {0: 19, 2: 3, 3: 9, 4: 7, 5: 5, 6: 7, 150: 9, 248: 8, 250: 3, 251: 7, 255: 11}
_WATCHING = {0, _SET_ENCODINGS, 3, 150, _FENCE}
_INPUT = {4, 5, 255}
# With the first, pointer messages would vary in length. The second would send out the clipboard.
_REFUSED_ENCODINGS = {struct.pack(">i", -316), struct.pack(">I", 0xC0A1E5CE)}
_LONGEST_CUT_TEXT = 2**20


async def sign_in(server: Stream, password_file: bytes) -> None:
    """Up to where the client's own first message is due."""
    reader, writer = server
    await reader.readexactly(len(VERSION))
    writer.write(VERSION)
    await reader.readexactly((await reader.readexactly(1))[0])
    writer.write(_PASSWORD_SECURITY)
    password = _des(_FILE_KEY, password_file, decrypt=True).partition(b"\0")[0].ljust(8, b"\0")
    writer.write(_des(password, await reader.readexactly(16)))
    if await reader.readexactly(4) != SUCCESS:
        raise ConnectionRefusedError


async def allowed_messages(client: asyncio.StreamReader, has_control: bool) -> AsyncIterator[bytes]:
    """Raises ValueError at one that it does not know, since it could hide input."""
    while kind := await client.read(1):
        if (number := kind[0]) not in _FIXED_BYTES:
            raise ValueError(f"unknown RFB message {number}")
        fixed = await client.readexactly(_FIXED_BYTES[number])
        rest = await client.readexactly(_more_bytes(number, fixed))
        if number == _SET_ENCODINGS:
            asked = (rest[index : index + 4] for index in range(0, len(rest), 4))
            rest = b"".join(each for each in asked if each not in _REFUSED_ENCODINGS)
            fixed = struct.pack(">xH", len(rest) // 4)
        if number in _WATCHING or (has_control and number in _INPUT):
            yield kind + fixed + rest


def _more_bytes(number: int, fixed: bytes) -> int:
    if number == _CUT_TEXT:
        if (length := abs(int.from_bytes(fixed[3:], signed=True))) > _LONGEST_CUT_TEXT:
            raise ValueError("the clipboard text is too long")
        return length
    if number == _SET_ENCODINGS:
        return 4 * int.from_bytes(fixed[1:])
    if number == _SET_SIZE:
        return 16 * fixed[5]
    return fixed[7] if number == _FENCE else 0


def _des(key: bytes, data: bytes, decrypt: bool = False) -> bytes:
    from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
    from cryptography.hazmat.primitives.ciphers import Cipher, modes

    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) for byte in key)  # VNC's own bit order.
    cipher = Cipher(TripleDES(mirrored * 3), modes.ECB())
    return (cipher.decryptor() if decrypt else cipher.encryptor()).update(data)
