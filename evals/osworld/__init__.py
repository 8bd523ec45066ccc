"""Jobs of the kinds in OSWorld (Xie and others, 2024; github.com/xlang-ai/OSWorld), by lot.

The 368 IDs of its `test_all` list, as the package osworld-cube 0.3.0 has them, were sorted and then
shuffled by `random.Random(15).shuffle`. Tasks were taken in that order, except for those below.
The goals, files and checks are our own.
"""

from dataclasses import replace

from evals.osworld import across, calc, chromium, files, gimp, impress, thunderbird, vlc, writer

SKIPPED = {
    "needs the internet": (11, 15, 17, 19, 29, 35, 36, 37, 47, 51, 63, 65, 68, 74, 75, 81),
    "needs VS Code, GNOME Settings or sudo": (1, 2, 10, 18, 33, 38, 42, 48, 69, 72, 77, 80),
    "is done in a terminal": (3, 8, 45),
    "is marked as infeasible, so that it has no result to check": (13, 27, 55, 82),
}
"""Places in the shuffle, from 1. A set-up that loads live sites needs the internet too."""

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
    2: [
        (44, "f3977615-2b45-4ac5-8bba-80c17dbe2a37", vlc.allow_many_players),
        (46, "ce88f674-ab7a-43da-9201-468d38539e4a", impress.turn_slides_upright),
        (49, "0a2e43bf-b26c-4631-a966-af9dfa12c9e5", calc.chart_totals),
        (50, "ecc2413d-8a48-416e-a3a2-d30106ca36cb", writer.add_blank_page),
        (52, "6f81754e-285d-4ce0-b59e-af7edb02d108", writer.drop_repeated_buses),
        (53, "06ca5602-62ca-47f6-ad4f-da151cde54cc", gimp.index_colours),
        (54, "09a37c51-e625-49f4-a514-20a773797a8a", across.edit_as_asked),
        (56, "7b1e1ff9-bb85-49be-b01d-d6424be18cd0", thunderbird.show_profiles),
        (57, "9b7bc335-06b5-4cd3-9119-1a649c478509", thunderbird.forward_all_mail),
        (58, "ef9d12bd-bcee-4ba0-a40e-918400f43ddf", impress.restore_slide_pane),
        (59, "0b17a146-2934-46c7-8727-73ff6b6483e8", writer.lower_a_digit),
        (60, "2cd43775-7085-45d8-89fa-9e35c0a915cf", impress.save_automatically),
        (61, "f723c744-e62c-4ae6-98d1-750d3cd7d79d", gimp.raise_contrast),
        (62, "6f56bf42-85b8-4fbb-8e06-6c44960184ba", files.copy_to_folders),
        (64, "0810415c-bde4-4443-9047-d5f70165a697", writer.double_space),
        (66, "3aaa4e37-dc91-482e-99af-132a612d40f3", calc.export_as_shown),
        (67, "8df7e444-8e06-4f93-8a1a-c5c974269d82", across.hand_in_essay),
        (70, "05dd4c1d-c489-4c85-8389-a7836c4f0567", impress.align_titles),
        (71, "2b94c692-6abb-48ae-ab0b-b3e8a19cb340", impress.move_photo),
        (73, "e4ef0baf-4b52-4590-a47e-d4d464cca2d7", impress.resize_photo_and_text),
        (76, "8e116af7-7db7-4e35-a68b-b0939c066c78", across.book_receipts),
        (78, "f23acfd2-c485-4b7c-a1e7-d4303ddfe864", impress.add_bullet),
        (79, "72f83cdc-bf76-4531-9a1b-eb893a13f8aa", gimp.mirror_picture),
        (83, "21ab7b40-77c2-4ae6-8321-e00d3a086c73", calc.add_period_rate),
    ],
}
"""Each task's place in the shuffle, and the ID of the OSWorld task that it follows."""

TASKS = [replace(task, has_solution=False) for draw in DRAWS.values() for _, _, task in draw]
