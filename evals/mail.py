"""A Thunderbird profile with a few messages on disk. It asks no server."""

import json
import mailbox
from email.message import EmailMessage
from pathlib import Path

_PREFERENCES = {
    "mail.accountmanager.accounts": "account1,account2",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server2",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.account.account2.server": "server2",
    "mail.server.server1.type": "pop3",
    "mail.server.server1.hostname": "localhost",
    "mail.server.server1.userName": "alex",
    "mail.server.server1.name": "Work",
    "mail.server.server1.directory-rel": "[ProfD]Mail/localhost",
    "mail.server.server1.login_at_startup": False,
    "mail.server.server1.check_new_mail": False,
    "mail.server.server2.type": "none",
    "mail.server.server2.hostname": "Local Folders",
    "mail.server.server2.userName": "nobody",
    "mail.identity.id1.useremail": "alex@example.test",
    "mail.identity.id1.fullName": "Alex",
    "mail.identity.id1.valid": True,
    "mail.identity.id1.draft_folder": "mailbox://alex@localhost/Drafts",
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mail.rights.version": 1,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.update.enabled": False,
    "extensions.update.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
}


def make_profile(home: Path, messages: int = 60) -> Path:
    """Returns the folder that holds the mailboxes."""
    profile = home / ".thunderbird" / "test"
    folders = profile / "Mail" / "localhost"
    folders.mkdir(parents=True)
    (profile.parent / "profiles.ini").write_text(
        "[General]\nStartWithLastProfile=1\n\n"
        "[Profile0]\nName=test\nIsRelative=1\nPath=test\nDefault=1\n"
    )
    # It adopts only a profile that this very installation has used.
    (profile / "compatibility.ini").write_text(
        "[Compatibility]\nLastPlatformDir=/usr/lib/thunderbird\n"
    )
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    for name in ("Drafts", "Receipts"):
        (folders / name).touch()
    inbox = mailbox.mbox(folders / "Inbox")
    for number in range(1, messages + 1):
        message = EmailMessage()
        message["From"] = f"Sender {number} <sender{number}@example.test>"
        message["To"] = "alex@example.test"
        message["Subject"] = f"Invoice {number:03}"
        message["Date"] = f"1 Mar 2024 {number // 60:02}:{number % 60:02}:00 +0000"
        message["Message-ID"] = f"<{number}@example.test>"
        message.set_content(f"Dear Alex,\n\nThe amount due is {number}.50 euros.\n")
        inbox.add(message)
    inbox.close()
    return folders
