"""Jobs of the kinds in OSWorld (Xie and others, 2024; github.com/xlang-ai/OSWorld), by lot.

The 368 IDs of its `test_all` list, as the package osworld-cube 0.3.0 has them, were sorted and then
shuffled by `random.Random(15).shuffle`. Tasks were taken in that order, except for those below.
The goals, files and checks are our own.
"""

from dataclasses import replace

from evals.osworld import across, calc, chromium, files, gimp, impress, thunderbird, vlc, writer

SKIPPED = {
    "needs the internet, if only for its set-up": (11, 15, 17, 19, 29, 35, 36, 37),
    "needs VS Code, GNOME Settings or sudo": (1, 2, 10, 18, 33, 38, 42),
    "is done in a terminal": (3, 8),
    "is marked as infeasible, so that it has no result to check": (13, 27),
}
"""Places in the shuffle, from 1."""

DRAWS = {
    1: [
        (4, "3b27600c-3668-4abd-8f84-7bcdebbccbdb", impress.colour_all_slides),
        (5, "d53ff5ee-3b1a-431e-b2be-30ed2673079b", writer.lower_the_case),
        (6, "455d3c66-7dc6-4537-a39a-36d3e9119df7", impress.export_slide),
        (7, "a434992a-89df-4577-925c-0c58b747f0f4", impress.restyle_slide),
        (9, "7767eef2-56a3-4cea-8c9f-48c070c7d65b", gimp.lighten_theme),
        (12, "0cecd4f3-74de-457b-ba94-29ad6b5dafb6", calc.copy_sheet),
        (14, "1f18aa87-af6f-41ef-9853-cdb8f32ebdea", across.write_answer_key),
        (16, "1273e544-688f-496b-8d89-3e0f40aa0606", calc.copy_column),
        (20, "15c3b339-88f7-4a86-ab16-e71c58dcb01e", thunderbird.begin_account),
        (21, "d16c99dc-2a1e-46f2-b350-d97c86c85c15", gimp.scale_layer),
        (22, "881deb30-9549-4583-a841-8270c65f2a17", across.tabulate_grants),
        (23, "5ea617a3-0e86-4ba6-aab2-dac9aa2e8d57", files.restore_poster),
        (24, "2c1ebcd7-9c6d-4c9a-afad-900e381ecd5e", writer.mend_references),
        (25, "51b11269-2ca8-4b2a-9163-f21758420e78", calc.sort_orders),
        (26, "21760ecb-8f62-40d2-8d85-0cee5725cb72", impress.add_transition),
        (28, "8f080098-ddb1-424c-b438-4e96e5e4786e", vlc.extract_song),
        (30, "04578141-1d42-4146-b9cf-6fab4ce5fd74", impress.colour_boxes),
        (31, "30e3e107-1cfb-46ee-a755-2cd080d7ba6a", calc.pivot_survey),
        (32, "eb303e01-261e-4972-8c07-c9b4e7a4922a", impress.add_speaker_notes),
        (34, "af630914-714e-4a24-a7bb-f9af687d3b91", chromium.enlarge_browser_font),
        (39, "44ee5668-ecd5-4366-a6ce-c1c9b8d4e938", chromium.forget_site),
        (40, "e0df059f-28a6-4169-924f-b9623e7184cc", files.rename_folder),
        (41, "e246f6d8-78d7-44ac-b668-fcf47946cb50", writer.enlarge_italics),
        (43, "9195653c-f4aa-453d-aa95-787f6ccfaae9", vlc.raise_volume_limit),
    ],
}
"""Each task's place in the shuffle, and the ID of the OSWorld task that it follows."""

TASKS = [replace(task, has_solution=False) for draw in DRAWS.values() for _, _, task in draw]
