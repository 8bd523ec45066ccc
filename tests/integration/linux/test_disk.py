import asyncio

from deskhand.linux.disk import watch
from deskhand.linux.disk.watch import InotifyDisk


def names(disk, since=0):
    return [(each.first_name, each.path.name, each.is_open) for each in disk.writes(since)]


def test_a_file_is_followed_through_its_renames_until_it_is_closed(tmp_path):
    async def run():
        disk = InotifyDisk()
        await disk.watch_trees([tmp_path])
        with (tmp_path / "a.part").open("wb", buffering=0) as file:
            file.write(b"abc")
            assert names(disk) == [("a.part", "a.part", True)]
        (tmp_path / "a.part").rename(tmp_path / "a.csv")
        assert names(disk) == [("a.part", "a.csv", False)]

    asyncio.run(run())


def test_only_the_nearest_folders_are_watched_until_another_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_MOST_FOLDERS", 2)
    (far := tmp_path / "near/far").mkdir(parents=True)

    async def run():
        disk = InotifyDisk()
        await disk.watch_trees([tmp_path])
        start = asyncio.get_running_loop().time()
        (far.parent / "one.txt").write_text("1")
        (far / "two.txt").write_text("2")
        assert [each.path.name for each in disk.writes(start)] == ["one.txt"]
        await disk.watch([far], start)
        assert [each.path.name for each in disk.writes(start)] == ["one.txt", "two.txt"]

    asyncio.run(run())


def test_a_flooded_folder_is_watched_again(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_FLOOD", 10)
    monkeypatch.setattr(watch, "_FLOOD_SECONDS", 0)

    async def run():
        disk = InotifyDisk()
        await disk.watch_trees([tmp_path])
        for number in range(30):
            (tmp_path / str(number)).write_text("x")
        assert len(disk.writes(0)) < 30
        monkeypatch.setattr(watch, "_FLOOD", 1_000_000)
        async with asyncio.timeout(10):
            while ("late", "late", False) not in names(disk):
                await asyncio.sleep(0.005)
                (tmp_path / "late").write_text("x")

    asyncio.run(run())
