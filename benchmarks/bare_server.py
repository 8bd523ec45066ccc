"""The Gateway's server stack with nothing of the Gateway: it echoes, and passes on a stream."""

import asyncio
import json
import sys
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect


async def _pass_on_stream(socket: WebSocket, model_port: int) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", model_port)
    writer.write(b"POST / HTTP/1.1\r\nContent-Length: 0\r\n\r\n")
    with suppress(WebSocketDisconnect, RuntimeError):
        async for line in reader:
            if line.startswith(b"data: "):
                text = json.loads(line[6:])["choices"][0]["delta"]["content"]
                await socket.send_json({"event": "chat", "payload": {"deltaText": text}})


async def _echo(socket: WebSocket) -> None:
    await socket.accept()
    async with asyncio.TaskGroup() as streams:
        async for frame in socket.iter_json():
            if frame["method"] == "chat.send":
                streams.create_task(_pass_on_stream(socket, int(sys.argv[2])))
            await socket.send_json({"id": frame["id"], "ok": True, "payload": frame["params"]})


if __name__ == "__main__":
    app = Starlette(routes=[WebSocketRoute("/", _echo)])
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
