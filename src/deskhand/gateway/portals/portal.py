"""One portal: its addresses, and who may enter."""

import asyncio
import hmac
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from deskhand.gateway.database import now
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.protocol.shapes import PortalInfo

TOKEN_PARAMETER = "deskhand_portal"


@dataclass
class Portal:
    environment: Environment
    port: int
    title: str
    path: str
    wildcard: str | None
    """Such as `https://*.apps.example.org`. With none, it has a port of its own."""

    listen_port: int = 0
    id: str = field(default_factory=lambda: f"p{secrets.token_hex(6)}")
    created_at: int = field(default_factory=now)
    listener: asyncio.Server | None = None
    visits: set[asyncio.Task[None]] = field(default_factory=set)
    key: bytes = field(default_factory=secrets.token_bytes, repr=False)

    def origin(self, gateway_host: str) -> str:
        """`gateway_host` is the name by which this client reached the Gateway."""
        if self.wildcard:
            return self.wildcard.replace("*", self.id)
        return f"http://{gateway_host}:{self.listen_port}"

    def token_for(self, person_id: str) -> str:
        """Each person's own, so that it ends with their access."""
        return f"{person_id}.{hmac.digest(self.key, person_id.encode(), 'sha256').hex()[:32]}"

    def holder_of(self, token: str) -> str | None:
        person_id = token.partition(".")[0]
        is_right = hmac.compare_digest(token.encode(), self.token_for(person_id).encode())
        return person_id if is_right else None

    def describe(self, gateway_host: str, writer_id: str | None) -> PortalInfo:
        public = self.origin(gateway_host) + quote(self.path, safe="/?#&=%:@+,;~!$'()*")
        summary = PortalInfo(
            id=self.id,
            title=self.title,
            description=self.environment.id,
            port=self.port,
            listen_port=self.listen_port,
            public_url=public,
            created_at_ms=self.created_at,
        )
        if writer_id:
            parts, token = urlsplit(public), f"{TOKEN_PARAMETER}={self.token_for(writer_id)}"
            query = "&".join(filter(None, (parts.query, token)))
            summary.token_query, summary.url = token, parts._replace(query=query).geturl()
        return summary
