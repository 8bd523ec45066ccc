import pytest
from contract.harnesses import HARNESSES


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=HARNESSES)
async def harness(request, anyio_backend, shared_home):
    """One session for each backend, which all its tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESKHAND_HOME", str(shared_home))
        patch.setenv("XDG_DATA_HOME", str(shared_home / "data"))
        async with HARNESSES[request.param](shared_home) as harness:
            yield harness


@pytest.fixture
def backend(harness):
    return harness.backend
